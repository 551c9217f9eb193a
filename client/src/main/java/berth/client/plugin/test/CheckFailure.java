package berth.client.plugin.test;

/** Ends a check that has failed. */
final class CheckFailure extends RuntimeException {
    private final Advice advice;
    private final boolean endsRun;

    private CheckFailure(String detail, Advice advice, boolean endsRun) {
        super(detail);
        this.advice = advice;
        this.endsRun = endsRun;
    }

    /** The later checks can still run. */
    static CheckFailure of(String detail, Advice advice) {
        return new CheckFailure(detail, advice, false);
    }

    /** The later checks would only wait for the same thing, or do harm. */
    static CheckFailure endingRun(String detail, Advice advice) {
        return new CheckFailure(detail, advice, true);
    }

    boolean endsRun() {
        return endsRun;
    }

    Verdict verdict() {
        return Verdict.failed(getMessage(), advice);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
