package berth.testkit.driver;

/** A way in which the driver answers OK with less than was asked. */
public enum Lie {
    /** CreateVolume makes half of the required size. */
    SMALLER_VOLUME,
    /** CreateVolume ignores the content source, and makes an empty volume. */
    NO_CONTENT_SOURCE,
    /** ControllerExpandVolume answers with the size that the volume had. */
    UNFINISHED_GROWTH,
    /** NodePublishVolume ignores {@code readonly}. */
    WRITABLE_MOUNT,
    /** NodePublishVolume binds a staging path that has lost its mount, and so the host's own disk. */
    UNCHECKED_STAGE
}
