package berth.localcsi;

import berth.csi.v1.ControllerExpandVolumeRequest;
import berth.csi.v1.ControllerExpandVolumeResponse;
import berth.csi.v1.ControllerGetVolumeRequest;
import berth.csi.v1.ControllerGetVolumeResponse;
import berth.csi.v1.ControllerGrpc;
import berth.csi.v1.ControllerModifyVolumeRequest;
import berth.csi.v1.ControllerPublishVolumeRequest;
import berth.csi.v1.ControllerUnpublishVolumeRequest;
import berth.csi.v1.CreateSnapshotRequest;
import berth.csi.v1.CreateVolumeRequest;
import berth.csi.v1.DeleteVolumeRequest;
import berth.csi.v1.IdentityGrpc;
import berth.csi.v1.ListVolumesRequest;
import berth.csi.v1.ListVolumesResponse;
import berth.csi.v1.NodeExpandVolumeRequest;
import berth.csi.v1.NodeGetInfoRequest;
import berth.csi.v1.NodeGetVolumeStatsRequest;
import berth.csi.v1.NodeGetVolumeStatsResponse;
import berth.csi.v1.NodeGrpc;
import berth.csi.v1.NodePublishVolumeRequest;
import berth.csi.v1.NodeStageVolumeRequest;
import berth.csi.v1.NodeUnpublishVolumeRequest;
import berth.csi.v1.NodeUnstageVolumeRequest;
import berth.csi.v1.VolumeCapability;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.MultiThreadIoEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.nio.NioIoHandler;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioDomainSocketChannel;
import io.grpc.netty.shaded.io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** An orchestrator's view of one driver instance, over its socket. */
final class LocalCsiClient implements AutoCloseable {
    private static final EventLoopGroup NETWORK = new MultiThreadIoEventLoopGroup(
            1, new DefaultThreadFactory("test-client", true), NioIoHandler.newFactory());

    final IdentityGrpc.IdentityBlockingStub identity;
    final ControllerGrpc.ControllerBlockingStub controller;
    final NodeGrpc.NodeBlockingStub node;
    final String nodeId;
    private final ManagedChannel channel;
    private final Path home;

    LocalCsiClient(Path socket, Path home) {
        this.home = home;
        channel = NettyChannelBuilder.forAddress(
                        UnixDomainSocketAddress.of(socket), InsecureChannelCredentials.create())
                .channelType(NioDomainSocketChannel.class, UnixDomainSocketAddress.class)
                .eventLoopGroup(NETWORK)
                .overrideAuthority("localhost")
                .withOption(ChannelOption.SO_KEEPALIVE, null)
                .build();
        identity = IdentityGrpc.newBlockingStub(channel).withDeadlineAfter(2, TimeUnit.MINUTES);
        controller = ControllerGrpc.newBlockingStub(channel).withDeadlineAfter(2, TimeUnit.MINUTES);
        node = NodeGrpc.newBlockingStub(channel).withDeadlineAfter(2, TimeUnit.MINUTES);
        nodeId = node.nodeGetInfo(NodeGetInfoRequest.getDefaultInstance()).getNodeId();
    }

    Path staging(String id) {
        return home.resolve(id).resolve("staging");
    }

    Path target(String id, String name) {
        return home.resolve(id).resolve(name);
    }

    String create(CreateVolumeRequest.Builder request) {
        return controller.createVolume(request.build()).getVolume().getVolumeId();
    }

    void delete(String id) {
        controller.deleteVolume(DeleteVolumeRequest.newBuilder().setVolumeId(id).build());
    }

    ControllerGetVolumeResponse get(String id) {
        return controller.controllerGetVolume(
                ControllerGetVolumeRequest.newBuilder().setVolumeId(id).build());
    }

    ListVolumesResponse list(int maxEntries, String token) {
        return controller.listVolumes(ListVolumesRequest.newBuilder()
                .setMaxEntries(maxEntries)
                .setStartingToken(token)
                .build());
    }

    String snapshot(String name, String id) {
        return controller
                .createSnapshot(CreateSnapshotRequest.newBuilder()
                        .setName(name)
                        .setSourceVolumeId(id)
                        .build())
                .getSnapshot()
                .getSnapshotId();
    }

    ControllerExpandVolumeResponse expand(String id, long bytes) {
        return controller.controllerExpandVolume(ControllerExpandVolumeRequest.newBuilder()
                .setVolumeId(id)
                .setCapacityRange(RequestParts.atLeast(bytes))
                .build());
    }

    long expandOnNode(String id) {
        return node.nodeExpandVolume(NodeExpandVolumeRequest.newBuilder()
                        .setVolumeId(id)
                        .setVolumePath(staging(id).toString())
                        .build())
                .getCapacityBytes();
    }

    void modify(String id, Map<String, String> parameters) {
        controller.controllerModifyVolume(ControllerModifyVolumeRequest.newBuilder()
                .setVolumeId(id)
                .putAllModifiableParameters(parameters)
                .build());
    }

    void controllerPublish(String id, VolumeCapability capability) {
        controller.controllerPublishVolume(ControllerPublishVolumeRequest.newBuilder()
                .setVolumeId(id)
                .setNodeId(nodeId)
                .setVolumeCapability(capability)
                .build());
    }

    void controllerUnpublish(String id) {
        controller.controllerUnpublishVolume(ControllerUnpublishVolumeRequest.newBuilder()
                .setVolumeId(id)
                .setNodeId(nodeId)
                .build());
    }

    void stage(String id, VolumeCapability capability) {
        try {
            Files.createDirectories(staging(id));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        node.nodeStageVolume(NodeStageVolumeRequest.newBuilder()
                .setVolumeId(id)
                .setStagingTargetPath(staging(id).toString())
                .setVolumeCapability(capability)
                .build());
    }

    void unstage(String id) {
        node.nodeUnstageVolume(NodeUnstageVolumeRequest.newBuilder()
                .setVolumeId(id)
                .setStagingTargetPath(staging(id).toString())
                .build());
    }

    Path publish(String id, String name, VolumeCapability capability, boolean readOnly) {
        node.nodePublishVolume(NodePublishVolumeRequest.newBuilder()
                .setVolumeId(id)
                .setStagingTargetPath(staging(id).toString())
                .setTargetPath(target(id, name).toString())
                .setVolumeCapability(capability)
                .setReadonly(readOnly)
                .build());
        return target(id, name);
    }

    void unpublish(String id, String name) {
        node.nodeUnpublishVolume(NodeUnpublishVolumeRequest.newBuilder()
                .setVolumeId(id)
                .setTargetPath(target(id, name).toString())
                .build());
    }

    NodeGetVolumeStatsResponse stats(String id) {
        return node.nodeGetVolumeStats(NodeGetVolumeStatsRequest.newBuilder()
                .setVolumeId(id)
                .setVolumePath(target(id, "main").toString())
                .build());
    }

    /** All three steps, to the target named "main". */
    Path attach(String id, VolumeCapability capability) {
        controllerPublish(id, capability);
        stage(id, capability);
        return publish(id, "main", capability, false);
    }

    void detach(String id) {
        unpublish(id, "main");
        unstage(id);
        controllerUnpublish(id);
    }

    @Override
    public void close() {
        channel.shutdownNow();
    }
}
