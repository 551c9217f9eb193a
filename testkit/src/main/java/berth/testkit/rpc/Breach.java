package berth.testkit.rpc;

/**
 * One thing that the orchestrator did wrong.
 *
 * @param subject the label of the disk or snapshot, or empty
 */
public record Breach(Kind kind, String subject, String detail) {
    public enum Kind {
        /** The access mode rules out this node or this target. */
        SECOND_WRITER,
        /** A call came before the one that has to precede it. */
        ORDER,
        /** A call came while the caller was still waiting for another on the same volume. */
        OVERLAP,
        /** An ID or a context is not one that the driver gave out. */
        WRONG_ID,
        NO_DEADLINE,
        /** A call or a field needs a capability that the driver does not advertise. */
        UNADVERTISED,
        /** A required field or folder is missing, or an optional message is set and empty. */
        MALFORMED,
        /** A node's attach limit or topology was ignored. */
        PLACEMENT,
        /** Something was never undone. */
        LEAK
    }

    @Override
    public String toString() {
        return kind + " " + subject + ": " + detail;
    }
}
