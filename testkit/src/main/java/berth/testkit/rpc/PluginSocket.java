package berth.testkit.rpc;

import io.grpc.Attributes;
import io.grpc.Server;
import io.grpc.ServerMethodDefinition;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServerTransportFilter;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.MultiThreadIoEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollIoHandler;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollServerDomainSocketChannel;
import io.grpc.netty.shaded.io.netty.channel.unix.DomainSocketAddress;
import io.grpc.netty.shaded.io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One plugin process, as its caller sees it: a unix socket that can go away and come back. */
public final class PluginSocket {
    public static final EventLoopGroup EVENT_LOOP = new MultiThreadIoEventLoopGroup(
            2, new DefaultThreadFactory("strict-driver-io", true), EpollIoHandler.newFactory());

    private final Path path;
    private final List<ServerMethodDefinition<?, ?>> methods;
    private @Nullable Server server;
    private AtomicBoolean running = new AtomicBoolean();

    public PluginSocket(Path path, List<ServerMethodDefinition<?, ?>> methods) {
        this.path = path;
        this.methods = methods;
    }

    public Path path() {
        return path;
    }

    public String endpoint() {
        return "unix://" + path;
    }

    public synchronized void start() {
        if (server != null) {
            return;
        }
        AtomicBoolean thisLife = new AtomicBoolean(true);
        running = thisLife;
        NettyServerBuilder builder = NettyServerBuilder.forAddress(new DomainSocketAddress(path.toFile()))
                .channelType(EpollServerDomainSocketChannel.class)
                .bossEventLoopGroup(EVENT_LOOP)
                .workerEventLoopGroup(EVENT_LOOP)
                .withChildOption(ChannelOption.SO_KEEPALIVE, null)
                .directExecutor()
                .addTransportFilter(new ServerTransportFilter() {
                    @Override
                    public Attributes transportReady(Attributes attributes) {
                        return attributes.toBuilder()
                                .set(CallerConnection.KEY, new CallerConnection(thisLife))
                                .build();
                    }
                });
        methods.stream()
                .collect(Collectors.groupingBy(method ->
                        Objects.requireNonNull(method.getMethodDescriptor().getServiceName())))
                .forEach((name, itsMethods) -> {
                    ServerServiceDefinition.Builder service = ServerServiceDefinition.builder(name);
                    itsMethods.forEach(service::addMethod);
                    builder.addService(service.build());
                });
        try {
            Files.deleteIfExists(path);
            server = builder.build().start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Drops every connection at once, like a crash. What the plugin has mounted stays. */
    public synchronized void stop() {
        if (server == null) {
            return;
        }
        running.set(false);
        try {
            server.shutdownNow().awaitTermination(30, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        server = null;
    }
}
