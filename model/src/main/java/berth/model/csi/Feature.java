package berth.model.csi;

/** The capabilities that berth acts on, under CSI's names. */
public enum Feature {
    CONTROLLER_SERVICE,
    VOLUME_ACCESSIBILITY_CONSTRAINTS,
    /** Volumes can grow while in use. */
    ONLINE,
    /** Volumes can grow while attached nowhere. */
    OFFLINE,
    CREATE_DELETE_VOLUME,
    PUBLISH_UNPUBLISH_VOLUME,
    LIST_VOLUMES,
    LIST_VOLUMES_PUBLISHED_NODES,
    LIST_SNAPSHOTS,
    GET_CAPACITY,
    CREATE_DELETE_SNAPSHOT,
    CLONE_VOLUME,
    PUBLISH_READONLY,
    EXPAND_VOLUME,
    MODIFY_VOLUME,
    SINGLE_NODE_MULTI_WRITER,
    STAGE_UNSTAGE_VOLUME,
    GET_VOLUME_STATS,
    VOLUME_CONDITION,
    VOLUME_MOUNT_GROUP
}
