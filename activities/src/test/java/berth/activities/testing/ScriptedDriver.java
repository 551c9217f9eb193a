package berth.activities.testing;

import berth.csi.v1.ControllerGrpc;
import berth.csi.v1.IdentityGrpc;
import berth.csi.v1.NodeGrpc;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.ServiceDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.MultiThreadIoEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollIoHandler;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollServerDomainSocketChannel;
import io.grpc.netty.shaded.io.netty.channel.unix.DomainSocketAddress;
import io.grpc.netty.shaded.io.netty.util.concurrent.DefaultThreadFactory;
import io.grpc.stub.ServerCalls;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A CSI plugin on a unix socket. It records each request, and answers with an empty message unless told otherwise. */
public final class ScriptedDriver implements AutoCloseable {
    private static final EventLoopGroup LOOP = new MultiThreadIoEventLoopGroup(
            1, new DefaultThreadFactory("scripted-driver", true), EpollIoHandler.newFactory());
    private static final Set<String> DISCOVERY = Set.of(
            "Probe",
            "GetPluginInfo",
            "GetPluginCapabilities",
            "ControllerGetCapabilities",
            "NodeGetCapabilities",
            "NodeGetInfo");

    /** Returns the response in protobuf's text format, or throws a status. */
    public interface Handler<Q> {
        String answer(Q request) throws Exception;
    }

    private final Path socket;
    private final Map<Class<?>, Handler<Message>> handlers = new ConcurrentHashMap<>();
    private final List<Message> requests = new CopyOnWriteArrayList<>();
    private Server server;

    public ScriptedDriver(Path socket) {
        this.socket = socket;
    }

    /** A message from protobuf's text format, after {@link String#formatted}. */
    public static <M extends Message> M message(Class<M> type, String text, Object... arguments) {
        try {
            return TextFormat.parse(text.formatted(arguments), type);
        } catch (TextFormat.ParseException e) {
            throw new IllegalArgumentException(e);
        }
    }

    public Path socket() {
        return socket;
    }

    public <Q extends Message> void on(Class<Q> type, Handler<Q> handler) {
        handlers.put(type, request -> handler.answer(type.cast(request)));
    }

    public void answer(Class<? extends Message> type, String response) {
        on(type, request -> response);
    }

    public void fail(Class<? extends Message> type, Status status) {
        on(type, request -> {
            throw status.asRuntimeException();
        });
    }

    /** The requests so far, but for those of discovery. */
    public List<Message> requests() {
        return requests.stream()
                .filter(request -> !DISCOVERY.contains(rpc(request)))
                .toList();
    }

    public List<String> rpcs() {
        return requests().stream().map(ScriptedDriver::rpc).toList();
    }

    public long count(Class<? extends Message> type) {
        return requests.stream().filter(type::isInstance).count();
    }

    public void start() {
        NettyServerBuilder builder = NettyServerBuilder.forAddress(new DomainSocketAddress(socket.toFile()))
                .channelType(EpollServerDomainSocketChannel.class)
                .bossEventLoopGroup(LOOP)
                .workerEventLoopGroup(LOOP)
                .withChildOption(ChannelOption.SO_KEEPALIVE, null);
        for (ServiceDescriptor service : List.of(
                IdentityGrpc.getServiceDescriptor(),
                ControllerGrpc.getServiceDescriptor(),
                NodeGrpc.getServiceDescriptor())) {
            ServerServiceDefinition.Builder definition = ServerServiceDefinition.builder(service);
            service.getMethods().forEach(method -> serve(definition, method));
            builder.addService(definition.build());
        }
        try {
            server = builder.build().start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Drops the connection and removes the socket. It can be started again. */
    @Override
    public void close() throws InterruptedException {
        if (server != null) {
            server.shutdownNow().awaitTermination();
        }
    }

    private <Q, R> void serve(ServerServiceDefinition.Builder service, MethodDescriptor<Q, R> method) {
        Class<R> type = ((MethodDescriptor.ReflectableMarshaller<R>) method.getResponseMarshaller()).getMessageClass();
        service.addMethod(method, ServerCalls.asyncUnaryCall((request, response) -> {
            requests.add((Message) request);
            try {
                String text =
                        handlers.getOrDefault(request.getClass(), any -> "").answer((Message) request);
                response.onNext(type.cast(TextFormat.parse(text, type.asSubclass(Message.class))));
                response.onCompleted();
            } catch (StatusRuntimeException scripted) {
                response.onError(scripted);
            } catch (Exception e) {
                response.onError(Status.DATA_LOSS
                        .withDescription("the script broke: " + e)
                        .asException());
            }
        }));
    }

    private static String rpc(Message request) {
        return request.getDescriptorForType().getName().replaceFirst("Request$", "");
    }
}
