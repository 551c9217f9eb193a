package berth.temporal;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.ForwardingClientCall;
import io.grpc.ForwardingClientCallListener;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.io.InputStream;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * Makes a poll that fails because Temporal is away look like one that found no task. The SDK would back off for up
 * to a minute, with a stack trace each time, and work would resume that long after Temporal's return.
 */
final class PatientPolls implements ClientInterceptor {
    private static final Executor AFTER_A_PAUSE =
            CompletableFuture.delayedExecutor(250, TimeUnit.MILLISECONDS, Runnable::run);
    private static final Set<Status.Code> AWAY = EnumSet.of(Status.Code.UNAVAILABLE, Status.Code.DEADLINE_EXCEEDED);

    @Override
    public <Q, A> ClientCall<Q, A> interceptCall(MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
        if (!method.getFullMethodName().endsWith("/PollWorkflowTaskQueue")
                && !method.getFullMethodName().endsWith("/PollActivityTaskQueue")) {
            return next.newCall(method, options);
        }
        // A blocking call runs its callbacks on the caller's thread, and returns only after one of them.
        Executor callbacks = Objects.requireNonNullElse(options.getExecutor(), Runnable::run);
        return new ForwardingClientCall.SimpleForwardingClientCall<>(next.newCall(method, options.withWaitForReady())) {
            @Override
            public void start(Listener<A> poller, Metadata headers) {
                super.start(
                        new ForwardingClientCallListener.SimpleForwardingClientCallListener<>(poller) {
                            private boolean answered;

                            @Override
                            public void onMessage(A task) {
                                answered = true;
                                poller.onMessage(task);
                            }

                            @Override
                            public void onClose(Status status, Metadata trailers) {
                                if (answered || !AWAY.contains(status.getCode())) {
                                    poller.onClose(status, trailers);
                                    return;
                                }
                                AFTER_A_PAUSE.execute(() -> callbacks.execute(() -> {
                                    poller.onMessage(method.parseResponse(InputStream.nullInputStream()));
                                    poller.onClose(Status.OK, trailers);
                                }));
                            }
                        },
                        headers);
            }
        };
    }
}
