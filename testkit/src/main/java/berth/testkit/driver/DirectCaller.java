package berth.testkit.driver;

import berth.csi.v1.ControllerGrpc;
import berth.csi.v1.ControllerPublishVolumeRequest;
import berth.csi.v1.ControllerUnpublishVolumeRequest;
import berth.csi.v1.NodeGrpc;
import berth.csi.v1.NodePublishVolumeRequest;
import berth.csi.v1.NodeStageVolumeRequest;
import berth.csi.v1.NodeUnpublishVolumeRequest;
import berth.csi.v1.NodeUnstageVolumeRequest;
import berth.csi.v1.VolumeCapability;
import berth.csi.v1.VolumeCapability.AccessMode.Mode;
import berth.testkit.os.Folders;
import berth.testkit.rpc.PluginSocket;
import io.grpc.ManagedChannel;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollDomainSocketChannel;
import io.grpc.netty.shaded.io.netty.channel.unix.DomainSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Sends CSI calls straight to a driver's sockets, for the benchmark's baseline and the driver's own tests. */
public final class DirectCaller implements AutoCloseable {
    private final StrictDriver driver;
    private final Path folder;
    private final Map<Path, ManagedChannel> channels = new ConcurrentHashMap<>();

    /** Staging and target paths go under the folder. */
    public DirectCaller(StrictDriver driver, Path folder) {
        this.driver = driver;
        this.folder = folder;
    }

    ManagedChannel channel(PluginSocket socket) {
        return channels.computeIfAbsent(
                socket.path(),
                path -> NettyChannelBuilder.forAddress(new DomainSocketAddress(path.toFile()))
                        .channelType(EpollDomainSocketChannel.class, DomainSocketAddress.class)
                        .eventLoopGroup(PluginSocket.EVENT_LOOP)
                        .withOption(ChannelOption.SO_KEEPALIVE, null)
                        .overrideAuthority("localhost")
                        .usePlaintext()
                        .build());
    }

    ControllerGrpc.ControllerBlockingStub controller() {
        return ControllerGrpc.newBlockingStub(channel(driver.controller())).withDeadlineAfter(1, TimeUnit.MINUTES);
    }

    NodeGrpc.NodeBlockingStub node(String host) {
        return NodeGrpc.newBlockingStub(channel(driver.node(host))).withDeadlineAfter(1, TimeUnit.MINUTES);
    }

    static VolumeCapability capability(Mode mode) {
        return VolumeCapability.newBuilder()
                .setMount(VolumeCapability.MountVolume.getDefaultInstance())
                .setAccessMode(VolumeCapability.AccessMode.newBuilder().setMode(mode))
                .build();
    }

    public Use use(String externalId, String host, Mode mode) {
        return new Use(externalId, host, capability(mode));
    }

    @Override
    public void close() {
        channels.values().forEach(ManagedChannel::shutdownNow);
    }

    /** One seeded disk on one host. */
    @SuppressWarnings("CheckReturnValue") // Most answers in CSI are empty.
    public final class Use {
        private final String id;
        private final String host;
        private final VolumeCapability capability;
        private final Path staging;
        private Map<String, String> publishContext = Map.of();

        private Use(String id, String host, VolumeCapability capability) {
            this.id = id;
            this.host = host;
            this.capability = capability;
            this.staging = Folders.create(folder.resolve(host).resolve(id).resolve("staging"));
            driver.node(host);
        }

        /** The three calls of an attach. */
        public Path up() {
            attach();
            stage();
            return publish("target", false);
        }

        /** The three calls of a detach. */
        public void down() {
            unpublish("target");
            unstage();
            detach();
        }

        void attach() {
            publishContext = controller()
                    .controllerPublishVolume(ControllerPublishVolumeRequest.newBuilder()
                            .setVolumeId(id)
                            .setNodeId(StorageHost.named(host).csiNodeId())
                            .setVolumeCapability(capability)
                            .build())
                    .getPublishContextMap();
        }

        void stage() {
            node(host)
                    .nodeStageVolume(NodeStageVolumeRequest.newBuilder()
                            .setVolumeId(id)
                            .setStagingTargetPath(staging.toString())
                            .setVolumeCapability(capability)
                            .putAllPublishContext(publishContext)
                            .build());
        }

        Path publish(String target, boolean readOnly) {
            node(host)
                    .nodePublishVolume(NodePublishVolumeRequest.newBuilder()
                            .setVolumeId(id)
                            .setStagingTargetPath(staging.toString())
                            .setTargetPath(staging.resolveSibling(target).toString())
                            .setVolumeCapability(capability)
                            .setReadonly(readOnly)
                            .putAllPublishContext(publishContext)
                            .build());
            return staging.resolveSibling(target);
        }

        void unpublish(String target) {
            node(host)
                    .nodeUnpublishVolume(NodeUnpublishVolumeRequest.newBuilder()
                            .setVolumeId(id)
                            .setTargetPath(staging.resolveSibling(target).toString())
                            .build());
        }

        void unstage() {
            node(host)
                    .nodeUnstageVolume(NodeUnstageVolumeRequest.newBuilder()
                            .setVolumeId(id)
                            .setStagingTargetPath(staging.toString())
                            .build());
        }

        void detach() {
            controller()
                    .controllerUnpublishVolume(ControllerUnpublishVolumeRequest.newBuilder()
                            .setVolumeId(id)
                            .setNodeId(StorageHost.named(host).csiNodeId())
                            .build());
        }
    }
}
