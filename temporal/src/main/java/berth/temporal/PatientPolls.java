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
import io.temporal.api.workflowservice.v1.PollActivityTaskQueueRequest;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/**
 * Makes a poll that fails because Temporal is away, or at a limit, look like one that found no task. The SDK would back off for up
 * to a minute, with a stack trace each time, and work would resume that long after Temporal's return.
 */
final class PatientPolls implements ClientInterceptor {
    private static final Executor AFTER_A_PAUSE =
            CompletableFuture.delayedExecutor(250, TimeUnit.MILLISECONDS, Runnable::run);
    private static final Set<String> POLLS = Set.of("PollWorkflowTaskQueue", "PollActivityTaskQueue");
    private static final Set<Status.Code> AWAY =
            EnumSet.of(Status.Code.UNAVAILABLE, Status.Code.DEADLINE_EXCEEDED, Status.Code.RESOURCE_EXHAUSTED);

    /** Temporal refuses a poll at once, so one that is older has been let in. */
    private static final Duration ADMITTED_AFTER = Duration.ofSeconds(2);

    private final Map<Object, Poll> open = new ConcurrentHashMap<>();

    /** By queue, while no poll ends in any other way. */
    private final Map<String, Refusals> refusals = new ConcurrentHashMap<>();

    private record Refusals(Instant first, Instant last) {}

    private record Poll(String queue, Instant sentAt) {}

    /** Whether the limit on long polls has let none of that queue's in for a while. */
    boolean refused(String queue) {
        Instant bound = Instant.now().minus(ADMITTED_AFTER);
        Refusals seen = refusals.get(queue);
        return seen != null
                && seen.first.isBefore(bound)
                && seen.last.isAfter(bound)
                && open.values().stream().noneMatch(poll -> poll.queue.equals(queue) && poll.sentAt.isBefore(bound));
    }

    private void ended(Object call, Status status) {
        Poll poll = open.remove(call);
        Instant now = Instant.now();
        if (poll != null) {
            refusals.compute(
                    poll.queue,
                    (queue, before) -> TemporalLimits.isPollerLimit(status)
                            ? new Refusals(before == null ? now : before.first, now)
                            : null);
        }
    }

    @Override
    public <Q, A> ClientCall<Q, A> interceptCall(MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
        if (!POLLS.contains(String.valueOf(method.getBareMethodName()))
                || options.getOption(TemporalLimits.SHOW_REFUSALS)) {
            return next.newCall(method, options);
        }
        // A blocking call runs its callbacks on the caller's thread, and returns only after one of them.
        Executor callbacks = Objects.requireNonNullElse(options.getExecutor(), Runnable::run);
        return new ForwardingClientCall.SimpleForwardingClientCall<>(next.newCall(method, options.withWaitForReady())) {
            @Override
            public void sendMessage(Q request) {
                if (request instanceof PollActivityTaskQueueRequest poll) {
                    open.put(this, new Poll(poll.getTaskQueue().getName(), Instant.now()));
                }
                super.sendMessage(request);
            }

            @Override
            public void start(Listener<A> poller, Metadata headers) {
                Object call = this;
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
                                ended(call, status);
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
