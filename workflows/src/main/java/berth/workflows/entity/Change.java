package berth.workflows.entity;
/**
 * Every change to a replayed rule, with the revision that brings it. A history replays only under the rules that
 * wrote it, so the old branch stays and the new one asks {@link Rules#has}. Entries are only ever added, each under a
 * revision that no release has.
 */
public enum Change {
    /** Signals to other workflows are kept in the state until they are delivered, and retried. */
    RETRY_SIGNALS(1),

    /** A reboot, or a mount that keeps failing, sends the steps before it again, as the driver now requires them. */
    RESEND_EARLIER_STEPS(2),

    /** The next writer of a multi-node-single-writer volume waits until no other node has it writable. */
    ONE_WRITABLE_NODE(2),

    /** A forced deletion gives up on the detach of a stray. */
    FORCE_PAST_STRAYS(2),

    /** A modification that may not have landed is sent again, and another waits until it no longer can. */
    ORDER_MODIFICATIONS(2),

    /** A repeated PUT tries again to grow a file system that has not grown. */
    REPEAT_GROWTH(2),

    /** An operator's retry asks the plugin's workflow again, which may have lost its waiters. */
    AWAIT_CONTROLLER_AGAIN(2),

    /** A refusal no longer deletes a snapshot that the driver has cut. */
    KEEP_CUT_SNAPSHOTS(2),

    /** A fence takes effect once the fence command has succeeded. */
    RUN_FENCE_COMMAND(2),

    /** A node's first run looks for volumes that claimed an earlier one. */
    FIND_CLAIMS(2),

    /** A fenced node that is deleted runs on until its terminated volumes have heard of the fence. */
    KEEP_FENCE_UNTIL_HEARD(2),

    /** An order that changes nothing is not told to the volumes again. */
    QUIET_REPEATED_ORDERS(2),

    /** A plugin tells the nodes that have one CSI node ID. */
    REPORT_SHARED_NODE_IDS(2),

    /** A lease that has run out releases nothing while the cluster is frozen. */
    HOLD_LEASES(3),
    /** Changes go into markers, and the memo may lag behind them. */
    RECORD_IN_HISTORY(4),
    /** Releases between one owner and one volume share a Signal. */
    BATCH_SIGNALS(4),
    /** An owner drops a claim whose attach never arrived. */
    CHECK_CLAIMS(4),
    /** A plugin keeps a limited number of waiters, and finds the others in a list. */
    LIMIT_WAITERS(4);

    private final int revision;

    Change(int revision) {
        this.revision = revision;
    }

    int revision() {
        return revision;
    }
}
