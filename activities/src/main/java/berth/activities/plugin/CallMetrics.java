package berth.activities.plugin;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.ForwardingClientCall;
import io.grpc.ForwardingClientCallListener;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Times every call to a plugin, by RPC and code. */
final class CallMetrics implements ClientInterceptor {
    private static final Duration[] BUCKETS =
            Stream.of(10, 100, 1_000, 10_000, 60_000).map(Duration::ofMillis).toArray(Duration[]::new);

    private final MeterRegistry registry;
    private final Tags tags;

    CallMetrics(MeterRegistry registry, Tags tags) {
        this.registry = registry;
        this.tags = tags;
    }

    @Override
    public <Q, A> ClientCall<Q, A> interceptCall(MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
        long began = System.nanoTime();
        return new ForwardingClientCall.SimpleForwardingClientCall<>(next.newCall(method, options)) {
            @Override
            public void start(Listener<A> caller, Metadata headers) {
                super.start(
                        new ForwardingClientCallListener.SimpleForwardingClientCallListener<>(caller) {
                            @Override
                            public void onClose(Status status, Metadata trailers) {
                                Timer.builder("berth.csi.calls")
                                        .description("Calls to CSI plugins")
                                        .tags(tags)
                                        .tag("rpc", String.valueOf(method.getBareMethodName()))
                                        .tag("code", status.getCode().name())
                                        .serviceLevelObjectives(BUCKETS)
                                        .register(registry)
                                        .record(System.nanoTime() - began, TimeUnit.NANOSECONDS);
                                super.onClose(status, trailers);
                            }
                        },
                        headers);
            }
        };
    }
}
