package berth.localcsi;

import berth.csi.v1.NodeExpandVolumeRequest;
import berth.csi.v1.NodeExpandVolumeResponse;
import berth.csi.v1.NodeGetCapabilitiesRequest;
import berth.csi.v1.NodeGetCapabilitiesResponse;
import berth.csi.v1.NodeGetInfoRequest;
import berth.csi.v1.NodeGetInfoResponse;
import berth.csi.v1.NodeGetVolumeStatsRequest;
import berth.csi.v1.NodeGetVolumeStatsResponse;
import berth.csi.v1.NodeGrpc;
import berth.csi.v1.NodePublishVolumeRequest;
import berth.csi.v1.NodePublishVolumeResponse;
import berth.csi.v1.NodeServiceCapability;
import berth.csi.v1.NodeStageVolumeRequest;
import berth.csi.v1.NodeStageVolumeResponse;
import berth.csi.v1.NodeUnpublishVolumeRequest;
import berth.csi.v1.NodeUnpublishVolumeResponse;
import berth.csi.v1.NodeUnstageVolumeRequest;
import berth.csi.v1.NodeUnstageVolumeResponse;
import io.grpc.stub.StreamObserver;
import java.util.List;

/** CSI's Node service. */
final class NodeService extends NodeGrpc.NodeImplBase {
    private static final List<NodeServiceCapability.RPC.Type> CAPABILITIES = List.of(
            NodeServiceCapability.RPC.Type.STAGE_UNSTAGE_VOLUME,
            NodeServiceCapability.RPC.Type.GET_VOLUME_STATS,
            NodeServiceCapability.RPC.Type.VOLUME_CONDITION,
            NodeServiceCapability.RPC.Type.EXPAND_VOLUME,
            NodeServiceCapability.RPC.Type.SINGLE_NODE_MULTI_WRITER,
            NodeServiceCapability.RPC.Type.VOLUME_MOUNT_GROUP);

    private final Stager stager;
    private final Publisher publisher;
    private final Gauge gauge;

    NodeService(Stager stager, Publisher publisher, Gauge gauge) {
        this.stager = stager;
        this.publisher = publisher;
        this.gauge = gauge;
    }

    @Override
    public void nodeGetCapabilities(
            NodeGetCapabilitiesRequest request, StreamObserver<NodeGetCapabilitiesResponse> caller) {
        NodeGetCapabilitiesResponse.Builder response = NodeGetCapabilitiesResponse.newBuilder();
        CAPABILITIES.forEach(
                type -> response.addCapabilitiesBuilder().getRpcBuilder().setType(type));
        Calls.answer(caller, response::build);
    }

    @Override
    public void nodeGetInfo(NodeGetInfoRequest request, StreamObserver<NodeGetInfoResponse> caller) {
        Calls.answer(
                caller,
                () -> NodeGetInfoResponse.newBuilder().setNodeId(stager.node()).build());
    }

    @Override
    public void nodeStageVolume(NodeStageVolumeRequest request, StreamObserver<NodeStageVolumeResponse> caller) {
        Calls.answer(caller, NodeStageVolumeResponse.getDefaultInstance(), () -> stager.stage(request));
    }

    @Override
    public void nodeUnstageVolume(NodeUnstageVolumeRequest request, StreamObserver<NodeUnstageVolumeResponse> caller) {
        Calls.answer(caller, NodeUnstageVolumeResponse.getDefaultInstance(), () -> stager.unstage(request));
    }

    @Override
    public void nodePublishVolume(NodePublishVolumeRequest request, StreamObserver<NodePublishVolumeResponse> caller) {
        Calls.answer(caller, NodePublishVolumeResponse.getDefaultInstance(), () -> publisher.publish(request));
    }

    @Override
    public void nodeUnpublishVolume(
            NodeUnpublishVolumeRequest request, StreamObserver<NodeUnpublishVolumeResponse> caller) {
        Calls.answer(caller, NodeUnpublishVolumeResponse.getDefaultInstance(), () -> publisher.unpublish(request));
    }

    @Override
    public void nodeGetVolumeStats(
            NodeGetVolumeStatsRequest request, StreamObserver<NodeGetVolumeStatsResponse> caller) {
        Calls.answer(caller, () -> gauge.stats(request));
    }

    @Override
    public void nodeExpandVolume(NodeExpandVolumeRequest request, StreamObserver<NodeExpandVolumeResponse> caller) {
        Calls.answer(
                caller,
                () -> NodeExpandVolumeResponse.newBuilder()
                        .setCapacityBytes(gauge.expand(request))
                        .build());
    }
}
