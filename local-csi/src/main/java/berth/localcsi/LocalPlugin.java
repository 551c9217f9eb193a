package berth.localcsi;

import berth.localcsi.controller.FileSystemFreezer;
import berth.localcsi.controller.LocalControllerService;
import berth.localcsi.mount.BindMounts;
import berth.localcsi.mount.HostSupport;
import berth.localcsi.mount.VolumeMounter;
import berth.localcsi.node.LocalNodeService;
import berth.localcsi.request.GrpcResponses;
import berth.localcsi.store.RootFolder;
import berth.localcsi.store.Store;
import io.grpc.InsecureServerCredentials;
import io.grpc.Server;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.MultiThreadIoEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.nio.NioIoHandler;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioServerDomainSocketChannel;
import io.grpc.netty.shaded.io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The built-in CSI driver, serving Identity, Controller and Node on one unix socket. Any number of instances on one
 * machine, in one process or several, may share a root.
 */
public final class LocalPlugin implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LocalPlugin.class);
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(30);

    private final Path socket;
    private final RootFolder root;
    private final HostSupport support;
    private final ExecutorService calls = Executors.newCachedThreadPool(new DefaultThreadFactory("local-csi", true));
    private final EventLoopGroup network = new MultiThreadIoEventLoopGroup(
            1, new DefaultThreadFactory("local-csi-io", true), NioIoHandler.newFactory());
    private @Nullable Server server;

    private LocalPlugin(Path socket, RootFolder root, HostSupport support) {
        this.socket = socket;
        this.root = root;
        this.support = support;
    }

    /**
     * Starts serving, on daemon threads. The CSI node ID is {@code local-} followed by {@code nodeId}.
     *
     * @throws IOException with one line that says what to do
     */
    public static LocalPlugin start(Path socket, Path root, String nodeId) throws IOException {
        return start(socket, root, nodeId, true);
    }

    static LocalPlugin start(Path socket, Path rootFolder, String nodeId, boolean mayMount) throws IOException {
        String node = "local-" + nodeId;
        if (!RootFolder.isNodeId(node)) {
            throw new IOException("--node-id takes 1 to 128 letters, digits, dots, underscores, hyphens and square "
                    + "brackets, and starts with a letter or digit.");
        }
        LocalPlugin plugin = open(socket.toAbsolutePath(), rootFolder, node, mayMount);
        try {
            plugin.serve(node);
        } catch (IOException e) {
            plugin.close();
            String why = GrpcResponses.describe(e)
                    + (e.getCause() == null ? "" : ": " + e.getCause().getMessage());
            throw new IOException("Cannot listen on " + socket + ": " + why + ". Choose another --endpoint.", e);
        }
        return plugin;
    }

    /** Whether targets are symbolic links, because this process may not mount. */
    public boolean usesSymlinks() {
        return !support.canMount();
    }

    /** Lets calls in flight finish, for up to 30 seconds, and unmounts nothing. */
    @Override
    public synchronized void close() {
        if (calls.isShutdown()) {
            return;
        }
        try {
            if (server != null) {
                // Deleted first: once the server stops, the path may already be another driver's socket.
                Files.deleteIfExists(socket);
                if (!server.shutdown().awaitTermination(CLOSE_TIMEOUT.toSeconds(), TimeUnit.SECONDS)) {
                    server.shutdownNow();
                }
            }
            calls.shutdown();
            // A call that is still running keeps its lock.
            if (calls.awaitTermination(CLOSE_TIMEOUT.toSeconds(), TimeUnit.SECONDS)) {
                root.close();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (IOException e) {
            LOG.warn("While closing: {}", GrpcResponses.describe(e));
        } finally {
            calls.shutdown();
            network.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly(1, TimeUnit.SECONDS);
        }
    }

    private static LocalPlugin open(Path socket, Path rootFolder, String node, boolean mayMount) throws IOException {
        RootFolder root = null;
        try {
            root = RootFolder.open(rootFolder);
            root.addNode(node);
            new FileSystemFreezer(root).thawAbandoned();
            return new LocalPlugin(socket, root, new HostSupport(mayMount && new BindMounts(root).permitted()));
        } catch (IOException | StatusRuntimeException e) {
            if (root != null) {
                root.close();
            }
            String why = e instanceof IOException failure ? GrpcResponses.describe(failure) : e.getMessage();
            throw new IOException(
                    "Cannot keep volumes in " + rootFolder + ": " + why + ". Fix that, or choose another --root.", e);
        }
    }

    private void serve(String node) throws IOException {
        Store store = Store.in(root);
        VolumeMounter mounter = new VolumeMounter(new BindMounts(root), store.work());
        SocketFile.removeIfStale(socket);
        server = NettyServerBuilder.forAddress(UnixDomainSocketAddress.of(socket), InsecureServerCredentials.create())
                .channelType(NioServerDomainSocketChannel.class)
                .bossEventLoopGroup(network)
                .workerEventLoopGroup(network)
                .withChildOption(ChannelOption.SO_KEEPALIVE, null)
                .executor(calls)
                .addService(new LocalIdentityService(root, support))
                .addService(new LocalControllerService(store, support, mounter))
                .addService(new LocalNodeService(node, store, support, mounter))
                .build()
                .start();
        SocketFile.restrict(socket);
        calls.execute(store.work()::sweep);
    }
}
