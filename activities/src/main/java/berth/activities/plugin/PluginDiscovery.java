package berth.activities.plugin;

import berth.csi.v1.ControllerGetCapabilitiesRequest;
import berth.csi.v1.ControllerGrpc;
import berth.csi.v1.GetPluginCapabilitiesRequest;
import berth.csi.v1.GetPluginInfoRequest;
import berth.csi.v1.GetPluginInfoResponse;
import berth.csi.v1.IdentityGrpc;
import berth.csi.v1.NodeGetCapabilitiesRequest;
import berth.csi.v1.NodeGetInfoRequest;
import berth.csi.v1.NodeGetInfoResponse;
import berth.csi.v1.NodeGrpc;
import berth.csi.v1.ProbeRequest;
import berth.csi.v1.ProbeResponse;
import berth.model.csi.CsiRpc;
import berth.model.csi.Feature;
import berth.model.csi.Fingerprint;
import berth.model.csi.Segments;
import berth.model.id.CsiNodeId;
import berth.model.text.InvalidInputException;
import berth.workflows.info.NodePlugin;
import berth.workflows.retry.RetryTable;
import berth.workflows.step.StepKind;
import com.google.protobuf.ProtocolMessageEnum;
import io.grpc.Channel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks a plugin whether it is ready, and for its name, its capabilities and its node ID. */
final class PluginDiscovery {
    private static final Duration DEADLINE = Duration.ofSeconds(10);

    /** CSI's own limit. Every volume on the node keeps a copy. */
    private static final int LARGEST_TOPOLOGY_BYTES = 4 << 10;

    private final Channel channel;

    /** A failed call, with what the retry table says to do about it. */
    static final class FailedCall extends RuntimeException {
        private final RetryTable.Action action;

        FailedCall(CsiRpc rpc, Status status) {
            super(
                    rpc.wireName() + " failed with " + status.getCode() + ": "
                            + DriverErrors.shorten(DriverErrors.text(status)),
                    null,
                    false,
                    false);
            action = RetryTable.rule(rpc, DriverErrors.code(status)).action();
        }

        RetryTable.Action action() {
            return action;
        }
    }

    PluginDiscovery(Channel channel) {
        this.channel = channel;
    }

    /** An unset {@code ready} means ready. */
    boolean probe() {
        ProbeResponse answer = ask(CsiRpc.PROBE, () -> identity().probe(ProbeRequest.getDefaultInstance()));
        return !answer.hasReady() || answer.getReady().getValue();
    }

    Fingerprint fingerprint(StepKind.Side side) {
        GetPluginInfoResponse info =
                ask(CsiRpc.GET_PLUGIN_INFO, () -> identity().getPluginInfo(GetPluginInfoRequest.getDefaultInstance()));
        Set<String> product = names(ask(
                        CsiRpc.GET_PLUGIN_CAPABILITIES,
                        () -> identity().getPluginCapabilities(GetPluginCapabilitiesRequest.getDefaultInstance()))
                .getCapabilitiesList()
                .stream()
                .map(each -> each.hasService()
                        ? each.getService().getType()
                        : each.getVolumeExpansion().getType()));
        Set<String> service = side == StepKind.Side.NODE
                ? nodeCapabilities()
                : product.contains(Feature.CONTROLLER_SERVICE.name()) ? controllerCapabilities() : Set.of();
        return new Fingerprint(
                DriverErrors.shorten(info.getName()), DriverErrors.shorten(info.getVendorVersion()), product, service);
    }

    NodePlugin.Identity nodeInfo() {
        NodeGetInfoResponse info =
                ask(CsiRpc.NODE_GET_INFO, () -> node().nodeGetInfo(NodeGetInfoRequest.getDefaultInstance()));
        if (info.getAccessibleTopology().getSerializedSize() > LARGEST_TOPOLOGY_BYTES) {
            throw new FailedCall(
                    CsiRpc.NODE_GET_INFO,
                    Status.OUT_OF_RANGE.withDescription(
                            "the node's topology is larger than the 4 KiB that berth stores"));
        }
        try {
            return new NodePlugin.Identity(
                    new CsiNodeId(info.getNodeId()),
                    Math.max(0, info.getMaxVolumesPerNode()),
                    new Segments(info.getAccessibleTopology().getSegmentsMap()));
        } catch (InvalidInputException e) {
            throw new FailedCall(
                    CsiRpc.NODE_GET_INFO, Status.INTERNAL.withDescription("the answer has no usable node ID"));
        }
    }

    private Set<String> nodeCapabilities() {
        return names(ask(
                        CsiRpc.NODE_GET_CAPABILITIES,
                        () -> node().nodeGetCapabilities(NodeGetCapabilitiesRequest.getDefaultInstance()))
                .getCapabilitiesList()
                .stream()
                .map(each -> each.getRpc().getType()));
    }

    private Set<String> controllerCapabilities() {
        return names(ask(
                        CsiRpc.CONTROLLER_GET_CAPABILITIES,
                        () -> ControllerGrpc.newBlockingStub(channel)
                                .withDeadlineAfter(DEADLINE)
                                .controllerGetCapabilities(ControllerGetCapabilitiesRequest.getDefaultInstance()))
                .getCapabilitiesList()
                .stream()
                .map(each -> each.getRpc().getType()));
    }

    /** Skips capabilities from a later version of CSI. */
    private static Set<String> names(Stream<? extends ProtocolMessageEnum> types) {
        return types.map(Object::toString)
                .filter(name -> !name.equals("UNKNOWN") && !name.equals("UNRECOGNIZED"))
                .collect(Collectors.toSet());
    }

    private IdentityGrpc.IdentityBlockingStub identity() {
        return IdentityGrpc.newBlockingStub(channel).withDeadlineAfter(DEADLINE);
    }

    private NodeGrpc.NodeBlockingStub node() {
        return NodeGrpc.newBlockingStub(channel).withDeadlineAfter(DEADLINE);
    }

    private static <R> R ask(CsiRpc rpc, Supplier<R> call) {
        try {
            return call.get();
        } catch (StatusRuntimeException e) {
            throw new FailedCall(rpc, e.getStatus());
        }
    }
}
