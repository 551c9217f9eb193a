package berth.workflows.entity;
/**
 * Every change to a replayed rule, with the revision that brings it. A history replays only under the rules that
 * wrote it, so the old branch stays and the new one asks {@link Rules#has}. Entries are only ever added, each under a
 * revision that no release has.
 */
public enum Change {
    /** Signals to other workflows are kept in the state until they are delivered, and retried. */
    RETRY_SIGNALS(1);

    private final int revision;

    Change(int revision) {
        this.revision = revision;
    }

    int revision() {
        return revision;
    }
}
