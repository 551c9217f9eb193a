package berth.api.service.change;

import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.temporal.TemporalCalls;
import berth.temporal.Threads;
import berth.workflows.message.WorkflowIds;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.Lists;
import io.grpc.Context;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/** Hands changes to Temporal: off the server's threads, within one deadline, and a bounded number at a time. */
public final class ChangeSender {
    private static final int MAX_IN_FLIGHT = 1024;
    /** Temporal allows a run ten Updates in flight, and makes the next back off. */
    private static final int UPDATES_PER_WORKFLOW = 8;

    private static final int WORKFLOWS_PER_CLUSTER = 64;

    private static final Duration RESEND_PAUSE = Duration.ofMillis(50);

    private final ExecutorService threads = new ThreadPoolExecutor(
            0, MAX_IN_FLIGHT, 10, TimeUnit.SECONDS, new SynchronousQueue<>(), Threads.named("change"), (task, full) -> {
                throw ProblemCode.TOO_MANY.refusal(
                        "%d changes are on their way to Temporal, which is the limit. Try again in a moment.",
                        MAX_IN_FLIGHT);
            });
    /** One for each cluster, so that a cluster without workers delays no other. */
    private final LoadingCache<String, UpdateLimiter> limiters = CacheBuilder.newBuilder()
            .weakValues()
            .build(CacheLoader.from(() -> new UpdateLimiter(WORKFLOWS_PER_CLUSTER, UPDATES_PER_WORKFLOW)));

    /** Runs {@code send}, which returns the wait for the work. It runs again if the workflow finds it stale and its client still waits. */
    public <T> CompletableFuture<T> submit(ChangeContext change, Supplier<CompletableFuture<T>> send) {
        return CompletableFuture.completedFuture(send)
                .thenComposeAsync(same -> TemporalCalls.call(() -> resendWhileStale(change, same)), threads);
    }

    public <T> CompletableFuture<T> background(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, threads);
    }

    /** Blocks until {@code work} has been done for each item, so many at once. The results keep their order. */
    public <T, R> List<R> inParallel(List<T> items, int atOnce, Function<T, R> work) {
        List<CompletableFuture<List<R>>> parts = Lists.partition(items, items.size() / atOnce + 1).stream()
                .map(part -> background(() -> part.stream().map(work).toList()))
                .toList();
        try {
            return parts.stream().flatMap(part -> part.join().stream()).toList();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** Sends an Update once the limiter admits it. Empty if the workflow is not running. */
    public <R> Optional<R> update(String workflowId, Supplier<R> update) {
        return TemporalCalls.ifFound(() -> {
            try (UpdateLimiter.Permit permit =
                    limiters.getUnchecked(WorkflowIds.scopeOf(workflowId)).request(workflowId)) {
                if (!permit.awaitGrant(timeLeft())) {
                    throw ProblemCode.UNAVAILABLE.refusal(
                            "Earlier changes were not taken up in time, and this one was not sent. Check that Temporal and a cluster worker (berth worker cluster) run, and send it again.");
                }
                return update.get();
            }
        });
    }

    public boolean command(String workflowId, Runnable update) {
        return update(workflowId, () -> {
                    update.run();
                    return true;
                })
                .isPresent();
    }

    public static Refusal stale(String workflowId) {
        return ProblemCode.STALE_REQUEST.refusal(
                "Workflow %s ended while the request was on its way. Send it again.", workflowId);
    }

    private static Duration timeLeft() {
        return Duration.ofMillis(Context.current().getDeadline().timeRemaining(TimeUnit.MILLISECONDS));
    }

    private static <T> T resendWhileStale(ChangeContext change, Supplier<T> send) {
        while (true) {
            try {
                return send.get();
            } catch (Refusal refusal) {
                if (refusal.problem().code() != ProblemCode.STALE_REQUEST
                        || timeLeft().toSeconds() < 1
                        || !Threads.pause(RESEND_PAUSE)
                        || !change.prepareResend()) {
                    throw refusal;
                }
            }
        }
    }
}
