package berth.model.csi;

/** Whether a volume appears as a file system or as a device. */
public enum AccessType {
    MOUNT,
    BLOCK
}
