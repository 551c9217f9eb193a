package berth.testkit.driver;

import java.util.Arrays;
import java.util.Set;

/** The CSI calls that the driver serves, each with the features of which it needs one. */
public enum Rpc {
    PLUGIN_INFO("GetPluginInfo", false),
    PLUGIN_CAPABILITIES("GetPluginCapabilities", false),
    PROBE("Probe", false),
    CONTROLLER_CAPABILITIES("ControllerGetCapabilities", false, Feature.CONTROLLER),
    VALIDATE("ValidateVolumeCapabilities", false, Feature.CONTROLLER),
    LIST_VOLUMES("ListVolumes", false, Feature.LIST),
    GET_VOLUME("ControllerGetVolume", false, Feature.GET_VOLUME),
    CAPACITY("GetCapacity", false, Feature.CAPACITY),
    CREATE("CreateVolume", true, Feature.CREATE),
    DELETE("DeleteVolume", true, Feature.CREATE),
    CONTROLLER_PUBLISH("ControllerPublishVolume", true, Feature.ATTACH),
    CONTROLLER_UNPUBLISH("ControllerUnpublishVolume", true, Feature.ATTACH),
    CONTROLLER_EXPAND("ControllerExpandVolume", true, Feature.CONTROLLER_EXPAND),
    MODIFY("ControllerModifyVolume", true, Feature.MODIFY),
    CREATE_SNAPSHOT("CreateSnapshot", true, Feature.SNAPSHOT),
    DELETE_SNAPSHOT("DeleteSnapshot", true, Feature.SNAPSHOT),
    NODE_CAPABILITIES("NodeGetCapabilities", false),
    NODE_INFO("NodeGetInfo", false, Feature.ATTACH, Feature.TOPOLOGY),
    NODE_STATS("NodeGetVolumeStats", false, Feature.STATS),
    NODE_STAGE("NodeStageVolume", true, Feature.STAGE),
    NODE_UNSTAGE("NodeUnstageVolume", true, Feature.STAGE),
    NODE_PUBLISH("NodePublishVolume", true),
    NODE_UNPUBLISH("NodeUnpublishVolume", true),
    NODE_EXPAND("NodeExpandVolume", true, Feature.NODE_EXPAND);

    private final String method;
    private final boolean changes;

    @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
    private final Set<Feature> enabledBy;

    Rpc(String method, boolean changes, Feature... enabledBy) {
        this.method = method;
        this.changes = changes;
        this.enabledBy = Set.of(enabledBy);
    }

    static Rpc named(String method) {
        return Arrays.stream(values())
                .filter(rpc -> rpc.method.equals(method))
                .findFirst()
                .orElseThrow();
    }

    /** Whether the call changes the storage or a host, as opposed to reading. */
    public boolean changes() {
        return changes;
    }

    boolean onController() {
        return !method.startsWith("Node");
    }

    boolean offeredBy(Set<Feature> features) {
        return enabledBy.isEmpty() || enabledBy.stream().anyMatch(features::contains);
    }

    @Override
    public String toString() {
        return method;
    }
}
