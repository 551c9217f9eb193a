package berth.testkit.rpc;

import java.util.Arrays;
import java.util.Set;

/** The CSI calls that the driver serves. A call that lists features needs at least one of them. */
public enum Rpc {
    PLUGIN_INFO("GetPluginInfo", false),
    PLUGIN_CAPABILITIES("GetPluginCapabilities", false),
    PROBE("Probe", false),
    CONTROLLER_CAPABILITIES("ControllerGetCapabilities", false, DriverFeature.CONTROLLER),
    VALIDATE("ValidateVolumeCapabilities", false, DriverFeature.CONTROLLER),
    LIST_VOLUMES("ListVolumes", false, DriverFeature.LIST),
    GET_VOLUME("ControllerGetVolume", false, DriverFeature.GET_VOLUME),
    CAPACITY("GetCapacity", false, DriverFeature.CAPACITY),
    CREATE("CreateVolume", true, DriverFeature.CREATE),
    DELETE("DeleteVolume", true, DriverFeature.CREATE),
    CONTROLLER_PUBLISH("ControllerPublishVolume", true, DriverFeature.ATTACH),
    CONTROLLER_UNPUBLISH("ControllerUnpublishVolume", true, DriverFeature.ATTACH),
    CONTROLLER_EXPAND("ControllerExpandVolume", true, DriverFeature.CONTROLLER_EXPAND),
    MODIFY("ControllerModifyVolume", true, DriverFeature.MODIFY),
    CREATE_SNAPSHOT("CreateSnapshot", true, DriverFeature.SNAPSHOT),
    DELETE_SNAPSHOT("DeleteSnapshot", true, DriverFeature.SNAPSHOT),
    NODE_CAPABILITIES("NodeGetCapabilities", false),
    NODE_INFO("NodeGetInfo", false, DriverFeature.ATTACH, DriverFeature.TOPOLOGY),
    NODE_STATS("NodeGetVolumeStats", false, DriverFeature.STATS),
    NODE_STAGE("NodeStageVolume", true, DriverFeature.STAGE),
    NODE_UNSTAGE("NodeUnstageVolume", true, DriverFeature.STAGE),
    NODE_PUBLISH("NodePublishVolume", true),
    NODE_UNPUBLISH("NodeUnpublishVolume", true),
    NODE_EXPAND("NodeExpandVolume", true, DriverFeature.NODE_EXPAND);

    private final String method;
    private final boolean changes;

    @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
    private final Set<DriverFeature> enabledBy;

    Rpc(String method, boolean changes, DriverFeature... enabledBy) {
        this.method = method;
        this.changes = changes;
        this.enabledBy = Set.of(enabledBy);
    }

    public static Rpc named(String method) {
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

    public boolean offeredBy(Set<DriverFeature> features) {
        return enabledBy.isEmpty() || enabledBy.stream().anyMatch(features::contains);
    }

    @Override
    public String toString() {
        return method;
    }
}
