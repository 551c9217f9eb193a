package berth.api.service.change;

import berth.model.id.ClusterId;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.temporal.EntityClient;
import berth.temporal.NoAnswer;
import berth.temporal.TemporalCalls;
import berth.temporal.Threads;
import berth.temporal.UpdateSender;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.Context;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Hands changes to Temporal: off the server's threads, each in its turn and within one deadline. */
public final class ChangeSender implements UpdateSender {
    /** Temporal allows a run ten Updates in flight, and makes the next back off. The run may hold two. */
    private static final int UPDATES_PER_WORKFLOW = 8;

    private static final Duration RESEND_PAUSE = Duration.ofMillis(50);

    private final StallDiagnosis diagnosis;

    /** The queues bound the threads of changes, and the limit on open requests those of the rest. */
    private final ExecutorService threads = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, 10, TimeUnit.SECONDS, new SynchronousQueue<>(), Threads.named("change"));

    /** One for each cluster, so that a cluster without workers delays no other. */
    private final LoadingCache<ClusterId, ChangeQueue> queues = CacheBuilder.newBuilder()
            .weakValues()
            .build(CacheLoader.from(() -> new ChangeQueue(UPDATES_PER_WORKFLOW, InstantSource.system())));

    private final LoadingCache<String, Semaphore> updates = CacheBuilder.newBuilder()
            .weakValues()
            .build(CacheLoader.from(() -> new Semaphore(UPDATES_PER_WORKFLOW, true)));

    public ChangeSender(EntityClient entities) {
        diagnosis = new StallDiagnosis(entities);
    }

    /**
     * Runs {@code send}, which returns the wait for the work. It runs again if the workflow finds it stale and its
     * client still waits. A change waits in the queue for as long as those ahead of it get through.
     */
    public <T> CompletableFuture<T> submit(
            ChangeContext change, ChangeTarget target, Supplier<CompletableFuture<T>> send) {
        CompletableFuture<ChangeQueue.Turn> turn = new CompletableFuture<>();
        CompletableFuture<T> answer = turn.thenComposeAsync(own -> inTurn(change, target, own, send), threads);
        queues.getUnchecked(change.cluster()).add(target, turn::complete);
        return answer;
    }

    public <T> CompletableFuture<T> background(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, threads);
    }

    /** For work that blocks, and then returns a wait. */
    public <T> CompletableFuture<T> beginInBackground(Supplier<CompletableFuture<T>> work) {
        return CompletableFuture.completedFuture(work).thenComposeAsync(Supplier::get, threads);
    }

    /** Sends an Update once its workflow has room for one. Empty if the workflow is not running. */
    public <R> Optional<R> update(String workflowId, Supplier<R> update) {
        return TemporalCalls.ifFound(() -> {
            Semaphore room = updates.getUnchecked(workflowId);
            if (!Uninterruptibles.tryAcquireUninterruptibly(room, timeLeft())) {
                throw new NoAnswer();
            }
            try {
                return update.get();
            } finally {
                room.release();
            }
        });
    }

    @Override
    public boolean command(String workflowId, Runnable update) {
        return update(workflowId, () -> {
                    update.run();
                    return true;
                })
                .isPresent();
    }

    private <T> T inTurn(ChangeContext change, ChangeTarget target, ChangeQueue.Turn turn, Supplier<T> send) {
        boolean gotThrough = true;
        try {
            try {
                Optional.ofNullable(turn.freshAt()).ifPresent(change::takeUp);
                return TemporalCalls.within(
                        TemporalCalls.DEADLINE.minus(Duration.between(turn.stalledSince(), Instant.now())),
                        () -> resendWhileStale(change, send));
            } catch (Refusal refusal) {
                gotThrough = refusal.problem().code() != ProblemCode.UNAVAILABLE;
                throw refusal;
            } finally {
                turn.end().accept(gotThrough);
            }
        } catch (NoAnswer silence) {
            throw diagnosis.of(change.cluster(), target.workflowId());
        }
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
