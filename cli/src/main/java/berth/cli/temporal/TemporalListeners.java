package berth.cli.temporal;

import berth.cli.config.Address;
import berth.io.StartupException;
import io.grpc.netty.shaded.io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.shaded.io.netty.bootstrap.ServerBootstrap;
import io.grpc.netty.shaded.io.netty.channel.Channel;
import io.grpc.netty.shaded.io.netty.channel.ChannelFactory;
import io.grpc.netty.shaded.io.netty.channel.ChannelFuture;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandlerContext;
import io.grpc.netty.shaded.io.netty.channel.ChannelInboundHandlerAdapter;
import io.grpc.netty.shaded.io.netty.channel.ChannelInitializer;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.MultiThreadIoEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.ServerChannel;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollIoHandler;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollServerDomainSocketChannel;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollServerSocketChannel;
import io.grpc.netty.shaded.io.netty.channel.unix.DomainSocketAddress;
import io.grpc.netty.shaded.io.netty.handler.ssl.ClientAuth;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContext;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslHandshakeCompletionEvent;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The ways into the Temporal CLI's server, which has no TLS and no authentication, and so stays on loopback. */
public final class TemporalListeners implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TemporalListeners.class);

    /** See sd_listen_fds(3). */
    private static final int FIRST_SOCKET_OF_SYSTEMD = 3;

    private final EventLoopGroup network = new MultiThreadIoEventLoopGroup(1, EpollIoHandler.newFactory());

    /** Admits only the clients whose certificate {@code clientCa} signed. */
    public static SslContext mutualTls(Path cert, Path key, Path clientCa) {
        try {
            return GrpcSslContexts.forServer(cert.toFile(), key.toFile())
                    .trustManager(clientCa.toFile())
                    .clientAuth(ClientAuth.REQUIRE)
                    .build();
        } catch (IOException | IllegalArgumentException e) {
            throw new StartupException(
                    "Cannot use the TLS files: " + e.getMessage()
                            + ". Give PEM files, with the key unencrypted in PKCS #8.",
                    e);
        }
    }

    /** Serves the socket that systemd passed, or else {@code listen}. */
    public void serveFrontend(Address listen, SslContext tls, int port) {
        Consumer<Channel> accept =
                client -> client.pipeline().addLast(tls.newHandler(client.alloc()), new AfterHandshake(port));
        boolean passed = String.valueOf(ProcessHandle.current().pid()).equals(System.getenv("LISTEN_PID"));
        // Keep-alive ends the connections of a host that has lost power.
        ServerBootstrap server = server(
                        () -> passed
                                ? new EpollServerSocketChannel(FIRST_SOCKET_OF_SYSTEMD)
                                : new EpollServerSocketChannel(),
                        accept)
                .childOption(ChannelOption.SO_KEEPALIVE, true);
        await(passed ? server.register() : server.bind(listen.resolve()), passed ? "systemd's socket" : listen);
    }

    public void serveUi(Path socket, int port) {
        await(
                server(EpollServerDomainSocketChannel::new, client -> ConnectionRelay.join(client, port))
                        .bind(new DomainSocketAddress(socket.toFile())),
                socket);
    }

    @Override
    public void close() {
        var unused = network.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    private ServerBootstrap server(ChannelFactory<ServerChannel> socket, Consumer<Channel> accept) {
        return new ServerBootstrap().group(network).channelFactory(socket).childHandler(new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel client) {
                accept.accept(client);
            }
        });
    }

    private static void await(ChannelFuture listening, Object where) {
        if (!listening.awaitUninterruptibly().isSuccess()) {
            throw new StartupException(
                    "Cannot listen on " + where + " (" + listening.cause().getMessage() + ").", listening.cause());
        }
    }

    /** No connection to Temporal is made for a client until it has shown its certificate. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private static final class AfterHandshake extends ChannelInboundHandlerAdapter {
        private final int port;

        AfterHandshake(int port) {
            this.port = port;
        }

        @Override
        public void userEventTriggered(ChannelHandlerContext context, Object event) {
            if (event instanceof SslHandshakeCompletionEvent handshake && handshake.isSuccess()) {
                ConnectionRelay.join(context.channel(), port);
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            // Anyone on the network can cause this, so it must not fill the log. The client reports its own failure.
            LOG.debug("Closed the connection from {}: {}", context.channel().remoteAddress(), cause.toString());
            context.close();
        }
    }
}
