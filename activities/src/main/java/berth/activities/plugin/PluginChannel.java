package berth.activities.plugin;

import berth.temporal.Threads;
import io.grpc.ClientInterceptor;
import io.grpc.ManagedChannel;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandlerContext;
import io.grpc.netty.shaded.io.netty.channel.ChannelInboundHandlerAdapter;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.MultiThreadIoEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollDomainSocketChannel;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollIoHandler;
import io.grpc.netty.shaded.io.netty.channel.unix.DomainSocketAddress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;

/** Opens a gRPC channel to a plugin's unix socket. */
final class PluginChannel {
    /** Drivers that do not page put their whole listing in one message. */
    private static final int LARGEST_ANSWER = 64 << 20;

    private static final EventLoopGroup LOOP =
            new MultiThreadIoEventLoopGroup(1, Threads.named("csi"), EpollIoHandler.newFactory());

    private PluginChannel() {}

    /** {@code peer} hears the ID of the process that listens, or 0 if that is in a PID namespace out of sight. */
    static ManagedChannel open(Path socket, ClientInterceptor metrics, IntConsumer peer) {
        return NettyChannelBuilder.forAddress(new DomainSocketAddress(socket.toString()))
                .channelFactory(() -> tellingPeer(peer), DomainSocketAddress.class)
                .eventLoopGroup(LOOP)
                .usePlaintext()
                // gRPC sets it by default, and a unix socket has no such option.
                .withOption(ChannelOption.SO_KEEPALIVE, null)
                // Plugins not written in Go reset the stream when the authority is a path.
                .overrideAuthority("localhost")
                // An idle channel would drop its connection, which looks like a restart of the plugin.
                .idleTimeout(365, TimeUnit.DAYS)
                // An auto-tuned window costs a ping for nearly every response.
                .flowControlWindow(NettyChannelBuilder.DEFAULT_FLOW_CONTROL_WINDOW)
                .disableRetry()
                .directExecutor()
                .maxInboundMessageSize(LARGEST_ANSWER)
                .maxInboundMetadataSize(1 << 20)
                .intercept(metrics)
                .build();
    }

    private static EpollDomainSocketChannel tellingPeer(IntConsumer peer) {
        EpollDomainSocketChannel channel = new EpollDomainSocketChannel();
        channel.pipeline().addFirst(new ChannelInboundHandlerAdapter() {
            @Override
            public void channelActive(ChannelHandlerContext context) throws IOException {
                peer.accept(channel.peerCredentials().pid());
                context.fireChannelActive().pipeline().remove(this);
            }
        });
        return channel;
    }
}
