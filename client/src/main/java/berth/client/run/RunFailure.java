package berth.client.run;

/** The command was not run, or was stopped. */
final class RunFailure extends RuntimeException {
    private static final int FAILED = 1;

    private final String text;
    private final int exitCode;

    RunFailure(String text) {
        this(text, FAILED);
    }

    RunFailure(String text, int exitCode) {
        super(text);
        this.text = text;
        this.exitCode = exitCode;
    }

    int exitCode() {
        return exitCode;
    }

    @Override
    public String getMessage() {
        return text;
    }
}
