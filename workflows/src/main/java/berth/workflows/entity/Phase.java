package berth.workflows.entity;

/** The life of a volume or a snapshot. */
public enum Phase {
    CREATING,
    READY,
    DELETING,
    DELETED
}
