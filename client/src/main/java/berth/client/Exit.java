package berth.client;

/** The exit codes of client commands. */
final class Exit {
    static final int DONE = 0;
    static final int FAILED = 1;
    static final int USAGE = 2;
    static final int IN_PROGRESS = 3;

    private Exit() {}
}
