package berth.cli.temporal;

import io.grpc.netty.shaded.io.netty.bootstrap.Bootstrap;
import io.grpc.netty.shaded.io.netty.buffer.Unpooled;
import io.grpc.netty.shaded.io.netty.channel.Channel;
import io.grpc.netty.shaded.io.netty.channel.ChannelFuture;
import io.grpc.netty.shaded.io.netty.channel.ChannelFutureListener;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandlerContext;
import io.grpc.netty.shaded.io.netty.channel.ChannelInboundHandlerAdapter;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollSocketChannel;
import java.net.InetAddress;

/** Passes what one connection receives on to its peer, and stops reading while the peer cannot keep up. */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes its connection, and so the other.
final class ConnectionRelay extends ChannelInboundHandlerAdapter {
    private final Channel peer;
    private final ChannelFuture peerConnected;

    private ConnectionRelay(ChannelFuture peerConnected) {
        this.peer = peerConnected.channel();
        this.peerConnected = peerConnected;
    }

    /** Joins {@code client} to a new connection to a loopback port. Call it on the client's event loop. */
    static void join(Channel client, int port) {
        client.config().setAutoRead(false);
        ChannelFuture connected = new Bootstrap()
                .group(client.eventLoop())
                .channel(EpollSocketChannel.class)
                .handler(new ConnectionRelay(client.newSucceededFuture()))
                .connect(InetAddress.getLoopbackAddress(), port);
        client.pipeline().addLast(new ConnectionRelay(connected));
        connected.addListener(done -> {
            if (done.isSuccess()) {
                client.config().setAutoRead(true);
            } else {
                client.close();
            }
        });
    }

    /** Bytes that came with the end of a TLS handshake can be here before the peer is connected. */
    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
        peerConnected.addListener(done -> peer.writeAndFlush(bytes));
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        peer.config().setAutoRead(context.channel().isWritable());
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        peerConnected.addListener(
                done -> peer.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE));
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        context.close();
    }
}
