package berth.cli.install;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.Grpc;
import io.grpc.HandlerRegistry;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;
import io.grpc.TlsServerCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** A secured Temporal frontend: it demands a client certificate and an API key, and passes each call on. */
final class TemporalProxy implements AutoCloseable {
    private static final Metadata.Key<String> AUTHORIZATION =
            Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);

    private final String apiKey;
    private final ManagedChannel temporal;
    private final Server server;

    TemporalProxy(int port, String temporalAddress, Path certificates, String apiKey) throws IOException {
        this.apiKey = apiKey;
        this.temporal = Grpc.newChannelBuilder(temporalAddress, InsecureChannelCredentials.create())
                .build();
        TlsServerCredentials.Builder tls = TlsServerCredentials.newBuilder()
                .keyManager(
                        certificates.resolve("temporal.crt").toFile(),
                        certificates.resolve("temporal.key").toFile())
                .trustManager(certificates.resolve("ca.crt").toFile())
                .clientAuth(TlsServerCredentials.ClientAuth.REQUIRE);
        this.server = NettyServerBuilder.forAddress(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), port), tls.build())
                .permitKeepAliveTime(1, TimeUnit.SECONDS)
                .permitKeepAliveWithoutCalls(true)
                .fallbackHandlerRegistry(new HandlerRegistry() {
                    @Override
                    public ServerMethodDefinition<?, ?> lookupMethod(String name, String authority) {
                        return ServerMethodDefinition.create(unary(name), TemporalProxy.this::forward);
                    }
                })
                .build()
                .start();
    }

    private ServerCall.Listener<byte[]> forward(ServerCall<byte[], byte[]> call, Metadata headers) {
        if (!("Bearer " + apiKey).equals(headers.get(AUTHORIZATION))) {
            call.close(Status.UNAUTHENTICATED.withDescription("wrong API key"), new Metadata());
            return new ServerCall.Listener<>() {};
        }
        headers.discardAll(AUTHORIZATION);
        Channel onward = ClientInterceptors.intercept(temporal, MetadataUtils.newAttachHeadersInterceptor(headers));
        return ServerCalls.<byte[], byte[]>asyncUnaryCall((request, answer) -> {
                    ((ServerCallStreamObserver<byte[]>) answer).setOnCancelHandler(() -> {});
                    ClientCalls.asyncUnaryCall(
                            onward.newCall(call.getMethodDescriptor(), CallOptions.DEFAULT), request, answer);
                })
                .startCall(call, headers);
    }

    private static MethodDescriptor<byte[], byte[]> unary(String name) {
        return MethodDescriptor.newBuilder(new Bytes(), new Bytes())
                .setType(MethodDescriptor.MethodType.UNARY)
                .setFullMethodName(name)
                .build();
    }

    @Override
    public void close() {
        server.shutdownNow();
        temporal.shutdownNow();
    }

    private static final class Bytes implements MethodDescriptor.Marshaller<byte[]> {
        @Override
        public InputStream stream(byte[] value) {
            return new ByteArrayInputStream(value);
        }

        @Override
        public byte[] parse(InputStream stream) {
            try {
                return stream.readAllBytes();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
