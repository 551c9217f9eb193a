package berth.workflows.effect;

/** Whether something has been done to the storage. */
public enum Fact {
    NO,
    MAYBE,
    YES
}
