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
import io.grpc.ServerMethodDefinition;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Tells the driver's features in CSI's words. */
final class IdentityService {
    private static final Map<Feature, Service.Type> SERVICES = Map.of(
            Feature.CONTROLLER, Service.Type.CONTROLLER_SERVICE,
            Feature.TOPOLOGY, Service.Type.VOLUME_ACCESSIBILITY_CONSTRAINTS);

    private static final Map<Feature, String> CONTROLLER = Map.ofEntries(
            Map.entry(Feature.CREATE, "CREATE_DELETE_VOLUME"),
            Map.entry(Feature.ATTACH, "PUBLISH_UNPUBLISH_VOLUME"),
            Map.entry(Feature.ATTACH_READ_ONLY, "PUBLISH_READONLY"),
            Map.entry(Feature.LIST, "LIST_VOLUMES"),
            Map.entry(Feature.LIST_ATTACHMENTS, "LIST_VOLUMES_PUBLISHED_NODES"),
            Map.entry(Feature.GET_VOLUME, "GET_VOLUME"),
            Map.entry(Feature.CAPACITY, "GET_CAPACITY"),
            Map.entry(Feature.SNAPSHOT, "CREATE_DELETE_SNAPSHOT"),
            Map.entry(Feature.CLONE, "CLONE_VOLUME"),
            Map.entry(Feature.MODIFY, "MODIFY_VOLUME"),
            Map.entry(Feature.CONTROLLER_EXPAND, "EXPAND_VOLUME"),
            Map.entry(Feature.CONDITION, "VOLUME_CONDITION"),
            Map.entry(Feature.SINGLE_NODE_MODES, "SINGLE_NODE_MULTI_WRITER"));

    private static final Map<Feature, String> NODE = Map.of(
            Feature.STAGE, "STAGE_UNSTAGE_VOLUME",
            Feature.STATS, "GET_VOLUME_STATS",
            Feature.NODE_EXPAND, "EXPAND_VOLUME",
            Feature.CONDITION, "VOLUME_CONDITION",
            Feature.SINGLE_NODE_MODES, "SINGLE_NODE_MULTI_WRITER",
            Feature.MOUNT_GROUP, "VOLUME_MOUNT_GROUP");

    private final Set<Feature> features;

    IdentityService(Set<Feature> features) {
        this.features = features;
    }

    List<ServerMethodDefinition<?, ?>> routes(Dispatcher dispatcher) {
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
        if (features.contains(Feature.CONTROLLER_EXPAND) || features.contains(Feature.NODE_EXPAND)) {
            var when = features.contains(Feature.OFFLINE_GROWTH)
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

    private <T> Stream<T> offered(Map<Feature, T> words) {
        return features.stream().sorted().flatMap(feature -> Stream.ofNullable(words.get(feature)));
    }
}
