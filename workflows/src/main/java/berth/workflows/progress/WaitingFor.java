package berth.workflows.progress;

/** What holds something up. */
public enum WaitingFor {
    VOLUME,
    SLOT,
    CONTROLLER,
    NODE,
    PLUGIN,
    CREATION,
    RETRY,
    EARLIER_CALL,
    OPERATOR
}
