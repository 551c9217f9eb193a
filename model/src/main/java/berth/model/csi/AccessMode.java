package berth.model.csi;

/** CSI's access modes. */
public enum AccessMode {
    SINGLE_NODE_WRITER,
    SINGLE_NODE_READER_ONLY,
    MULTI_NODE_READER_ONLY,
    MULTI_NODE_SINGLE_WRITER,
    MULTI_NODE_MULTI_WRITER,
    SINGLE_NODE_SINGLE_WRITER,
    SINGLE_NODE_MULTI_WRITER;

    public boolean spansNodes() {
        return this == MULTI_NODE_READER_ONLY || this == MULTI_NODE_SINGLE_WRITER || this == MULTI_NODE_MULTI_WRITER;
    }

    /** Whether several attachments may share one node. */
    public boolean sharesNode() {
        return spansNodes() || this == SINGLE_NODE_MULTI_WRITER;
    }

    public boolean allowsWriting() {
        return this != SINGLE_NODE_READER_ONLY && this != MULTI_NODE_READER_ONLY;
    }

    public boolean allowsManyWriters() {
        return this == SINGLE_NODE_MULTI_WRITER || this == MULTI_NODE_MULTI_WRITER;
    }

    /** The mode to send to a driver, which knows the two newest only if it has SINGLE_NODE_MULTI_WRITER. */
    public AccessMode knownTo(Fingerprint driver) {
        boolean isNew = this == SINGLE_NODE_SINGLE_WRITER || this == SINGLE_NODE_MULTI_WRITER;
        return isNew && !driver.has(Feature.SINGLE_NODE_MULTI_WRITER) ? SINGLE_NODE_WRITER : this;
    }
}
