package berth.api.service.change;

import berth.model.problem.Refusal;
import berth.temporal.EntityClient;
import berth.temporal.StoredEntity;
import berth.temporal.TemporalCalls;
import berth.temporal.Threads;
import com.google.common.collect.Comparators;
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
 * Waits for workflows to finish what they were asked, with no thread and no Update held meanwhile. Requests that wait
 * for one workflow share its reads. These happen only when its history shows a change.
 */
public final class WorkflowWaiter {
    private static final Duration READ_LIMIT = Duration.ofSeconds(2);

    /** Each is a long poll, of which Temporal allows 1,200. Further workflows are read at intervals. */
    private static final int MOST_WATCHES = 512;

    private static final Duration SHORTEST_INTERVAL = Duration.ofMillis(800);
    private static final Duration INTERVAL_PER_WORKFLOW = Duration.ofMillis(10);

    private final EntityClient entities;
    private final ScheduledThreadPoolExecutor timers = Threads.scheduler("wait-timer");
    private final ExecutorService readers = Executors.newFixedThreadPool(16, Threads.named("wait-reader"));
    private final Map<String, Poller<?>> pollers = new HashMap<>();
    private int watches;

    public WorkflowWaiter(EntityClient entities) {
        this.entities = entities;
    }

    /**
     * Completes when a read shows the work finished, or after {@code maxWait} with the latest state.
     *
     * @param known the answer if no read succeeds, or if {@code maxWait} is zero
     * @param evaluate turns a read, made after this call, into an answer, or throws {@link Refusal}
     */
    public <T, R> CompletableFuture<ChangeResult<R>> until(
            String workflowId,
            Class<T> type,
            Duration maxWait,
            ChangeResult<R> known,
            Function<Optional<StoredEntity<T>>, ChangeResult<R>> evaluate) {
        if (known.finished() || maxWait.isZero()) {
            return CompletableFuture.completedFuture(known);
        }
        WaitingRequest<T, R> request = new WaitingRequest<>(known, evaluate);
        Poller<T> poller = join(workflowId, type, request);
        // Read once more at the end: a pending call's attempts and last error change no memo.
        Future<?> last = after(maxWait, () -> {
            request.expired = true;
            poller.readNow();
        });
        Future<?> fallback = after(maxWait.plus(READ_LIMIT), request::answerWithLatest);
        return request.result.whenComplete(
                (answer, refusal) -> List.of(last, fallback).forEach(timer -> timer.cancel(false)));
    }

    /** For a caller that has no answer yet: the first read is made at once, on this thread. */
    public <T, R> CompletableFuture<ChangeResult<R>> until(
            String workflowId,
            Class<T> type,
            Duration maxWait,
            Function<Optional<StoredEntity<T>>, ChangeResult<R>> evaluate) {
        return until(workflowId, type, maxWait, evaluate.apply(entities.read(workflowId, type)), evaluate);
    }

    public synchronized void close() {
        pollers.values().forEach(poller -> poller.requests.forEach(WaitingRequest::answerWithLatest));
    }

    @SuppressWarnings("unchecked") // A workflow ID begins with its type.
    private synchronized <T> Poller<T> join(String workflowId, Class<T> type, WaitingRequest<T, ?> request) {
        Poller<T> poller = (Poller<T>) pollers.computeIfAbsent(workflowId, id -> new Poller<>(id, type));
        poller.requests.add(request);
        if (poller.history != null || poller.reading || !poller.watch()) {
            poller.readSoon(); // The change may have come and gone. A new watch shows it, since it begins at the start.
        }
        return poller;
    }

    private Future<?> after(Duration delay, Runnable task) {
        return timers.schedule(task, delay.toMillis(), TimeUnit.MILLISECONDS);
    }

    private static final class WaitingRequest<T, R> {
        private final CompletableFuture<ChangeResult<R>> result = new CompletableFuture<>();
        private final Function<Optional<StoredEntity<T>>, ChangeResult<R>> evaluate;
        private volatile ChangeResult<R> latest;
        private volatile boolean expired;

        WaitingRequest(ChangeResult<R> known, Function<Optional<StoredEntity<T>>, ChangeResult<R>> evaluate) {
            this.latest = known;
            this.evaluate = evaluate;
        }

        void offer(Optional<StoredEntity<T>> read) {
            try {
                latest = evaluate.apply(read);
                if (latest.finished() || expired) {
                    result.complete(latest);
                }
            } catch (RuntimeException e) {
                result.completeExceptionally(e);
            }
        }

        void answerWithLatest() {
            result.complete(latest);
        }
    }

    /** Reads one workflow for all its requests. The enclosing object's lock guards its fields. */
    private final class Poller<T> {
        private final String workflowId;
        private final Class<T> type;
        private final List<WaitingRequest<T, ?>> requests = new CopyOnWriteArrayList<>();
        private Instant restsUntil = Instant.EPOCH;
        private boolean reading;
        private boolean readAgain;
        private boolean readScheduled;
        private @Nullable HistoryWatch history;

        Poller(String workflowId, Class<T> type) {
            this.workflowId = workflowId;
            this.type = type;
        }

        boolean watch() {
            if (watches < MOST_WATCHES) {
                watches++;
                history = new HistoryWatch(entities.client(), workflowId, this::readSoon);
            }
            return history != null;
        }

        /** A large state that changes all the time would otherwise be read without a pause. */
        void readSoon() {
            synchronized (WorkflowWaiter.this) {
                Duration rest = Duration.between(Instant.now(), restsUntil);
                if (rest.isNegative()) {
                    readNow();
                } else {
                    readAfter(rest);
                }
            }
        }

        void readAfter(Duration delay) {
            if (!readScheduled) {
                readScheduled = true;
                timers.schedule(this::scheduledRead, delay.toMillis(), TimeUnit.MILLISECONDS)
                        .isDone();
            }
        }

        void readNow() {
            synchronized (WorkflowWaiter.this) {
                readAgain = reading;
                if (!reading) {
                    reading = true;
                    readers.execute(this::read);
                }
            }
        }

        private void scheduledRead() {
            synchronized (WorkflowWaiter.this) {
                readScheduled = false;
                readNow();
            }
        }

        private void read() {
            // A request that joins during this read may have sent a change that the read misses, so it gets the next.
            List<WaitingRequest<T, ?>> present = requests.stream()
                    .filter(request -> !request.result.isDone())
                    .toList();
            Instant began = Instant.now();
            boolean running = false;
            try {
                Optional<StoredEntity<T>> read = present.isEmpty()
                        ? Optional.empty()
                        : TemporalCalls.within(READ_LIMIT, () -> entities.read(workflowId, type));
                present.forEach(request -> request.offer(read));
                running = read.filter(StoredEntity::running).isPresent();
            } catch (Refusal temporalUnavailable) {
                // The change is stored and its work goes on, so only the expired requests stop waiting.
                present.stream().filter(request -> request.expired).forEach(WaitingRequest::answerWithLatest);
            } finally {
                planNextRead(running, Duration.between(began, Instant.now()));
            }
        }

        private void planNextRead(boolean running, Duration took) {
            synchronized (WorkflowWaiter.this) {
                reading = false;
                restsUntil = Instant.now().plus(Comparators.min(took, SHORTEST_INTERVAL));
                requests.removeIf(request -> request.result.isDone());
                if (history != null && (requests.isEmpty() || !history.open() || !running)) {
                    history.close();
                    history = null;
                    watches--;
                }
                if (requests.isEmpty()) {
                    pollers.remove(workflowId, this);
                } else if (readAgain) {
                    readAfter(Duration.between(Instant.now(), restsUntil));
                } else if (history == null && !(running && watch())) {
                    readAfter(Comparators.max(
                            SHORTEST_INTERVAL, INTERVAL_PER_WORKFLOW.multipliedBy(pollers.size() - watches)));
                }
            }
        }
    }
}
