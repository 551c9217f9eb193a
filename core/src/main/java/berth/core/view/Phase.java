package berth.core.view;

/** The life of a volume or a snapshot. */
public enum Phase {
    CREATING,
    READY,
    DELETING,
    DELETED
}
