package berth.client.command;

/** The exit codes of client commands. */
public final class ExitCodes {
    public static final int DONE = 0;
    public static final int FAILED = 1;
    public static final int USAGE = 2;
    public static final int IN_PROGRESS = 3;

    private ExitCodes() {}
}
