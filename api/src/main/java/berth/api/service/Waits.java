package berth.api.service;

import berth.model.problem.Refusal;
import berth.temporal.EntityClient;
import berth.temporal.StoredEntity;
import berth.temporal.TemporalCalls;
import berth.temporal.Threads;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Waits for workflows to finish what they were asked, with no thread and no Update held meanwhile. All who wait for
 * one workflow share its reads. These are frequent at first, since most work ends within milliseconds, and then
 * happen only when the workflow's history grows.
 */
final class Waits {
    private static final Duration READ_LIMIT = Duration.ofSeconds(2);

    private final EntityClient entities;
    private final ScheduledThreadPoolExecutor timers = Threads.scheduler("wait-timer");
    private final ExecutorService readers = Executors.newFixedThreadPool(8, Threads.named("wait-reader"));
    private final Map<String, Watch<?>> watches = new HashMap<>();

    Waits(EntityClient entities) {
        this.entities = entities;
    }

    /**
     * @param known the answer if no read succeeds, or with no patience
     * @param judge turns a read, made after this call, into an answer, or throws {@link Refusal}
     */
    <T, R> CompletableFuture<Answer<R>> until(
            String workflowId,
            Class<T> type,
            Duration patience,
            Answer<R> known,
            Function<Optional<StoredEntity<T>>, Answer<R>> judge) {
        if (known.finished() || patience.isZero()) {
            return CompletableFuture.completedFuture(known);
        }
        Waiter<T, R> waiter = new Waiter<>(known, judge);
        Watch<T> watch = join(workflowId, type, waiter);
        // The last read is for what only Temporal knows of a pending call.
        Future<?> last = after(patience, () -> {
            waiter.outOfTime = true;
            watch.look();
        });
        Future<?> fallback = after(patience.plus(READ_LIMIT), waiter::giveUp);
        return waiter.result.whenComplete(
                (answer, refusal) -> List.of(last, fallback).forEach(timer -> timer.cancel(false)));
    }

    /** Like the other, where no answer is known before a first read. That is made at once, on this thread. */
    <T, R> CompletableFuture<Answer<R>> until(
            String workflowId, Class<T> type, Duration patience, Function<Optional<StoredEntity<T>>, Answer<R>> judge) {
        return until(workflowId, type, patience, judge.apply(entities.read(workflowId, type)), judge);
    }

    synchronized void close() {
        watches.values().forEach(watch -> watch.waiters.forEach(Waiter::giveUp));
    }

    @SuppressWarnings("unchecked") // A workflow ID begins with its type.
    private synchronized <T> Watch<T> join(String workflowId, Class<T> type, Waiter<T, ?> waiter) {
        Watch<T> watch = (Watch<T>) watches.computeIfAbsent(workflowId, id -> new Watch<>(id, type));
        watch.waiters.add(waiter);
        watch.joinedAt = Instant.now();
        watch.lookAfter(Pace.beforeFirstRead(watch.othersPolled()));
        return watch;
    }

    private Future<?> after(Duration delay, Runnable task) {
        return timers.schedule(task, delay.toMillis(), TimeUnit.MILLISECONDS);
    }

    private static final class Waiter<T, R> {
        private final CompletableFuture<Answer<R>> result = new CompletableFuture<>();
        private final Function<Optional<StoredEntity<T>>, Answer<R>> judge;
        private volatile Answer<R> latest;
        private volatile boolean outOfTime;

        Waiter(Answer<R> known, Function<Optional<StoredEntity<T>>, Answer<R>> judge) {
            this.latest = known;
            this.judge = judge;
        }

        void offer(Optional<StoredEntity<T>> read) {
            try {
                latest = judge.apply(read);
                if (latest.finished() || outOfTime) {
                    result.complete(latest);
                }
            } catch (RuntimeException e) {
                result.completeExceptionally(e);
            }
        }

        void giveUp() {
            result.complete(latest);
        }
    }

    /** Its fields are guarded by the enclosing object. */
    private final class Watch<T> {
        private final String workflowId;
        private final Class<T> type;
        private final List<Waiter<T, ?>> waiters = new CopyOnWriteArrayList<>();
        private Instant joinedAt = Instant.now();
        private boolean reading;
        private boolean readAgain;
        private boolean lookScheduled;
        private @Nullable HistoryBell bell;

        Watch(String workflowId, Class<T> type) {
            this.workflowId = workflowId;
            this.type = type;
        }

        /** Those that only listen cost nothing, and so slow nobody down. */
        long othersPolled() {
            return watches.values().stream()
                    .filter(other -> other != this && other.bell == null)
                    .count();
        }

        void lookAfter(Duration delay) {
            if (!lookScheduled) {
                lookScheduled = true;
                timers.schedule(this::scheduledLook, delay.toMillis(), TimeUnit.MILLISECONDS)
                        .isDone();
            }
        }

        void look() {
            synchronized (Waits.this) {
                readAgain = reading;
                if (!reading) {
                    reading = true;
                    readers.execute(this::read);
                }
            }
        }

        private void scheduledLook() {
            synchronized (Waits.this) {
                lookScheduled = false;
                look();
            }
        }

        private void read() {
            // Those who join during the read may have sent something that it does not show.
            List<Waiter<T, ?>> present =
                    waiters.stream().filter(waiter -> !waiter.result.isDone()).toList();
            String runId = null;
            try {
                Optional<StoredEntity<T>> read = present.isEmpty()
                        ? Optional.empty()
                        : TemporalCalls.within(READ_LIMIT, () -> entities.read(workflowId, type));
                present.forEach(waiter -> waiter.offer(read));
                runId = read.filter(StoredEntity::running)
                        .map(StoredEntity::runId)
                        .orElse(null);
            } catch (Refusal temporalIsAway) {
                // The request is stored and the work will go on, so its waiters do too.
                present.stream().filter(waiter -> waiter.outOfTime).forEach(Waiter::giveUp);
            } finally {
                planNextRead(runId);
            }
        }

        private void planNextRead(@Nullable String runId) {
            synchronized (Waits.this) {
                reading = false;
                waiters.removeIf(waiter -> waiter.result.isDone());
                if (bell != null && (waiters.isEmpty() || !bell.listensTo(runId))) {
                    bell.close();
                    bell = null;
                }
                if (waiters.isEmpty()) {
                    watches.remove(workflowId, this);
                } else if (readAgain) {
                    look();
                } else if (runId == null) {
                    lookAfter(Pace.SLOWEST);
                } else if (bell == null) {
                    Pace.beforeNextRead(Duration.between(joinedAt, Instant.now()), othersPolled())
                            .ifPresentOrElse(
                                    this::lookAfter,
                                    () -> bell = new HistoryBell(entities.client(), workflowId, runId, this::look));
                }
            }
        }
    }
}
