package berth.localcsi.node;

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
import berth.localcsi.mount.HostSupport;
import berth.localcsi.mount.VolumeMounter;
import berth.localcsi.request.GrpcResponses;
import berth.localcsi.store.Store;
import io.grpc.stub.StreamObserver;
import java.util.List;

/** CSI's Node service. */
public final class LocalNodeService extends NodeGrpc.NodeImplBase {
    private static final List<NodeServiceCapability.RPC.Type> CAPABILITIES = List.of(
            NodeServiceCapability.RPC.Type.STAGE_UNSTAGE_VOLUME,
            NodeServiceCapability.RPC.Type.GET_VOLUME_STATS,
            NodeServiceCapability.RPC.Type.VOLUME_CONDITION,
            NodeServiceCapability.RPC.Type.EXPAND_VOLUME,
            NodeServiceCapability.RPC.Type.SINGLE_NODE_MULTI_WRITER,
            NodeServiceCapability.RPC.Type.VOLUME_MOUNT_GROUP);

    private final NodeStager stager;
    private final NodePublisher publisher;
    private final NodeStatsReader stats;
    private final NodeExpander expander;

    public LocalNodeService(String node, Store store, HostSupport support, VolumeMounter mounter) {
        stager = new NodeStager(node, store, support, mounter);
        publisher = new NodePublisher(node, store, support, mounter);
        stats = new NodeStatsReader(node, store, mounter);
        expander = new NodeExpander(node, store, mounter);
    }

    @Override
    public void nodeGetCapabilities(
            NodeGetCapabilitiesRequest request, StreamObserver<NodeGetCapabilitiesResponse> caller) {
        NodeGetCapabilitiesResponse.Builder response = NodeGetCapabilitiesResponse.newBuilder();
        CAPABILITIES.forEach(
                type -> response.addCapabilitiesBuilder().getRpcBuilder().setType(type));
        GrpcResponses.answer(caller, response::build);
    }

    @Override
    public void nodeGetInfo(NodeGetInfoRequest request, StreamObserver<NodeGetInfoResponse> caller) {
        GrpcResponses.answer(
                caller,
                () -> NodeGetInfoResponse.newBuilder().setNodeId(stager.node()).build());
    }

    @Override
    public void nodeStageVolume(NodeStageVolumeRequest request, StreamObserver<NodeStageVolumeResponse> caller) {
        GrpcResponses.answer(caller, NodeStageVolumeResponse.getDefaultInstance(), () -> stager.stage(request));
    }

    @Override
    public void nodeUnstageVolume(NodeUnstageVolumeRequest request, StreamObserver<NodeUnstageVolumeResponse> caller) {
        GrpcResponses.answer(caller, NodeUnstageVolumeResponse.getDefaultInstance(), () -> stager.unstage(request));
    }

    @Override
    public void nodePublishVolume(NodePublishVolumeRequest request, StreamObserver<NodePublishVolumeResponse> caller) {
        GrpcResponses.answer(caller, NodePublishVolumeResponse.getDefaultInstance(), () -> publisher.publish(request));
    }

    @Override
    public void nodeUnpublishVolume(
            NodeUnpublishVolumeRequest request, StreamObserver<NodeUnpublishVolumeResponse> caller) {
        GrpcResponses.answer(
                caller, NodeUnpublishVolumeResponse.getDefaultInstance(), () -> publisher.unpublish(request));
    }

    @Override
    public void nodeGetVolumeStats(
            NodeGetVolumeStatsRequest request, StreamObserver<NodeGetVolumeStatsResponse> caller) {
        GrpcResponses.answer(caller, () -> stats.read(request));
    }

    @Override
    public void nodeExpandVolume(NodeExpandVolumeRequest request, StreamObserver<NodeExpandVolumeResponse> caller) {
        GrpcResponses.answer(
                caller,
                () -> NodeExpandVolumeResponse.newBuilder()
                        .setCapacityBytes(expander.expand(request))
                        .build());
    }
}
