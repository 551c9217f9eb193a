package berth.model.csi;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;

/** The CSI calls that berth makes. */
public enum CsiRpc {
    GET_PLUGIN_INFO,
    GET_PLUGIN_CAPABILITIES,
    PROBE,
    CONTROLLER_GET_CAPABILITIES,
    VALIDATE_VOLUME_CAPABILITIES,
    CREATE_VOLUME,
    DELETE_VOLUME,
    CONTROLLER_PUBLISH_VOLUME,
    CONTROLLER_UNPUBLISH_VOLUME,
    CONTROLLER_EXPAND_VOLUME,
    CONTROLLER_MODIFY_VOLUME,
    LIST_VOLUMES,
    LIST_SNAPSHOTS,
    GET_CAPACITY,
    CREATE_SNAPSHOT,
    DELETE_SNAPSHOT,
    NODE_GET_CAPABILITIES,
    NODE_GET_INFO,
    NODE_STAGE_VOLUME,
    NODE_UNSTAGE_VOLUME,
    NODE_PUBLISH_VOLUME,
    NODE_UNPUBLISH_VOLUME,
    NODE_EXPAND_VOLUME,
    NODE_GET_VOLUME_STATS;

    private final String wireName = Arrays.stream(name().split("_", -1))
            .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
            .collect(Collectors.joining());

    /** As the specification spells it, such as {@code NodeStageVolume}. */
    public String wireName() {
        return wireName;
    }

    public boolean undoes() {
        return switch (this) {
            case DELETE_VOLUME,
                    DELETE_SNAPSHOT,
                    CONTROLLER_UNPUBLISH_VOLUME,
                    NODE_UNSTAGE_VOLUME,
                    NODE_UNPUBLISH_VOLUME -> true;
            default -> false;
        };
    }
}
