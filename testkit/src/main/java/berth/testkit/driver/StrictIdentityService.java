package berth.testkit.driver;

import berth.csi.v1.ControllerGetCapabilitiesResponse;
import berth.csi.v1.ControllerServiceCapability;
import berth.csi.v1.GetPluginCapabilitiesResponse;
import berth.csi.v1.GetPluginInfoResponse;
import berth.csi.v1.IdentityGrpc;
import berth.csi.v1.NodeGetCapabilitiesResponse;
import berth.csi.v1.NodeServiceCapability;
import berth.csi.v1.PluginCapability;
import berth.csi.v1.PluginCapability.Service;
import berth.csi.v1.PluginCapability.VolumeExpansion;
import berth.csi.v1.ProbeResponse;
import berth.testkit.rpc.DriverFeature;
import io.grpc.ServerMethodDefinition;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reports the driver's features as CSI capabilities. */
final class StrictIdentityService {
    private static final Map<DriverFeature, Service.Type> SERVICES = Map.of(
            DriverFeature.CONTROLLER, Service.Type.CONTROLLER_SERVICE,
            DriverFeature.TOPOLOGY, Service.Type.VOLUME_ACCESSIBILITY_CONSTRAINTS);

    private static final Map<DriverFeature, String> CONTROLLER = Map.ofEntries(
            Map.entry(DriverFeature.CREATE, "CREATE_DELETE_VOLUME"),
            Map.entry(DriverFeature.ATTACH, "PUBLISH_UNPUBLISH_VOLUME"),
            Map.entry(DriverFeature.ATTACH_READ_ONLY, "PUBLISH_READONLY"),
            Map.entry(DriverFeature.LIST, "LIST_VOLUMES"),
            Map.entry(DriverFeature.LIST_ATTACHMENTS, "LIST_VOLUMES_PUBLISHED_NODES"),
            Map.entry(DriverFeature.GET_VOLUME, "GET_VOLUME"),
            Map.entry(DriverFeature.CAPACITY, "GET_CAPACITY"),
            Map.entry(DriverFeature.SNAPSHOT, "CREATE_DELETE_SNAPSHOT"),
            Map.entry(DriverFeature.CLONE, "CLONE_VOLUME"),
            Map.entry(DriverFeature.MODIFY, "MODIFY_VOLUME"),
            Map.entry(DriverFeature.CONTROLLER_EXPAND, "EXPAND_VOLUME"),
            Map.entry(DriverFeature.CONDITION, "VOLUME_CONDITION"),
            Map.entry(DriverFeature.SINGLE_NODE_MODES, "SINGLE_NODE_MULTI_WRITER"));

    private static final Map<DriverFeature, String> NODE = Map.of(
            DriverFeature.STAGE, "STAGE_UNSTAGE_VOLUME",
            DriverFeature.STATS, "GET_VOLUME_STATS",
            DriverFeature.NODE_EXPAND, "EXPAND_VOLUME",
            DriverFeature.CONDITION, "VOLUME_CONDITION",
            DriverFeature.SINGLE_NODE_MODES, "SINGLE_NODE_MULTI_WRITER",
            DriverFeature.MOUNT_GROUP, "VOLUME_MOUNT_GROUP");

    private final Set<DriverFeature> features;

    StrictIdentityService(Set<DriverFeature> features) {
        this.features = features;
    }

    List<ServerMethodDefinition<?, ?>> routes(CallDispatcher dispatcher) {
        GetPluginInfoResponse info = GetPluginInfoResponse.newBuilder()
                .setName("strict.berth.test")
                .setVendorVersion("1.0.0")
                .build();
        return List.of(
                dispatcher.route(IdentityGrpc.getGetPluginInfoMethod(), (call, request) -> info),
                dispatcher.route(IdentityGrpc.getGetPluginCapabilitiesMethod(), (call, request) -> ofPlugin()),
                dispatcher.route(IdentityGrpc.getProbeMethod(), (call, request) -> ProbeResponse.getDefaultInstance()));
    }

    private GetPluginCapabilitiesResponse ofPlugin() {
        var answer = GetPluginCapabilitiesResponse.newBuilder();
        offered(SERVICES)
                .forEach(type -> answer.addCapabilities(PluginCapability.newBuilder()
                        .setService(Service.newBuilder().setType(type))));
        if (features.contains(DriverFeature.CONTROLLER_EXPAND) || features.contains(DriverFeature.NODE_EXPAND)) {
            var when = features.contains(DriverFeature.OFFLINE_GROWTH)
                    ? VolumeExpansion.Type.OFFLINE
                    : VolumeExpansion.Type.ONLINE;
            answer.addCapabilitiesBuilder().getVolumeExpansionBuilder().setType(when);
        }
        return answer.build();
    }

    ControllerGetCapabilitiesResponse ofController() {
        var answer = ControllerGetCapabilitiesResponse.newBuilder();
        offered(CONTROLLER)
                .map(ControllerServiceCapability.RPC.Type::valueOf)
                .forEach(type -> answer.addCapabilitiesBuilder().getRpcBuilder().setType(type));
        return answer.build();
    }

    NodeGetCapabilitiesResponse ofNode() {
        var answer = NodeGetCapabilitiesResponse.newBuilder();
        offered(NODE)
                .map(NodeServiceCapability.RPC.Type::valueOf)
                .forEach(type -> answer.addCapabilitiesBuilder().getRpcBuilder().setType(type));
        return answer.build();
    }

    private <T> Stream<T> offered(Map<DriverFeature, T> words) {
        return features.stream().sorted().flatMap(feature -> Stream.ofNullable(words.get(feature)));
    }
}
