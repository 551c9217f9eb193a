package berth.model.secret;

import berth.model.csi.CsiRpc;
import java.util.Optional;

/** The operations that can have a folder of secrets of their own. An undo call uses that of the call it undoes. */
public enum SecretUse {
    PROVISIONER("provisioner"),
    SNAPSHOTTER("snapshotter"),
    CONTROLLER_PUBLISH("controllerPublish"),
    CONTROLLER_EXPAND("controllerExpand"),
    NODE_STAGE("nodeStage"),
    NODE_PUBLISH("nodePublish"),
    NODE_EXPAND("nodeExpand");

    private final String key;

    SecretUse(String key) {
        this.key = key;
    }

    /** Its key in {@code secretsRefs}. */
    public String key() {
        return key;
    }

    /** Empty for a call that takes no secrets. */
    public static Optional<SecretUse> of(CsiRpc rpc) {
        return Optional.ofNullable(
                switch (rpc) {
                    case CREATE_VOLUME, DELETE_VOLUME, VALIDATE_VOLUME_CAPABILITIES, CONTROLLER_MODIFY_VOLUME ->
                        PROVISIONER;
                    case CREATE_SNAPSHOT, DELETE_SNAPSHOT -> SNAPSHOTTER;
                    case CONTROLLER_PUBLISH_VOLUME, CONTROLLER_UNPUBLISH_VOLUME -> CONTROLLER_PUBLISH;
                    case CONTROLLER_EXPAND_VOLUME -> CONTROLLER_EXPAND;
                    case NODE_STAGE_VOLUME -> NODE_STAGE;
                    case NODE_PUBLISH_VOLUME -> NODE_PUBLISH;
                    case NODE_EXPAND_VOLUME -> NODE_EXPAND;
                    default -> null;
                });
    }
}
