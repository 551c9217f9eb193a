package berth.workflows.runtime;

import static java.util.Objects.requireNonNull;

import berth.model.text.Times;
import berth.workflows.entity.Change;
import berth.workflows.entity.EarlierExecution;
import berth.workflows.entity.Entity;
import berth.workflows.entity.EntityState;
import berth.workflows.protocol.Start;
import io.temporal.workflow.ContinueAsNewOptions;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.time.Instant;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one loop behind every long-lived workflow: apply events, start the steps that are due, send messages, record the state, wait. All decisions are the entity's; this only turns them into Temporal's commands.
 */
public final class EntityLoop<E extends Entity> {
    /** A cold replay of this many events takes some 75 ms. The run continues as new once nothing is in flight. */
    private static final int LONG_HISTORY = 500;
    /** A run that is never idle starts nothing more from here, and hands over steps that do not end soon as lost. */
    private static final int LONGEST_HISTORY = 2000;

    private static final long LARGE_HISTORY_BYTES = 2 << 20;
    /** With a state of the largest size at each end, a run then stays under the 10 MB at which Temporal warns. */
    private static final long LARGEST_HISTORY_BYTES = 5 << 20;

    /** Temporal allows a run ten Updates in flight, and an API sends eight at a time. */
    private static final int MOST_HELD = 2;

    private static final Duration DRAIN = Duration.ofSeconds(3);

    private final E entity;
    private final EntityState state;
    private final RulesUpgrade rules;
    private final StepRunner steps;
    private final SignalSender signals;
    private final StateRecorder recorder;
    private final Duration quiet = QuietPeriod.after(Workflow.getInfo().getWorkflowId());
    private final WakeTimer timer = new WakeTimer(this::wake);
    private @Nullable Instant lastEventAt;
    private @Nullable Instant drainUntil;
    private boolean woken;
    private int held;

    public EntityLoop(Start<E> start) {
        this(start, Signals::standard);
    }

    public EntityLoop(Start<E> start, Signals signalFor) {
        entity = requireNonNull(start.state());
        state = entity.memo();
        rules = new RulesUpgrade(state);
        steps = new StepRunner(entity, this::apply);
        signals = new SignalSender(entity, signalFor, rules, this::apply);
        recorder = new StateRecorder(entity, start.continued(), this::wake);
        if (start.continued()) {
            state.takeChanged();
        } else {
            rules.current();
        }
        Instant terminatedAt = start.terminatedAt();
        if (terminatedAt != null) {
            entity.recover(terminatedAt, now());
        }
    }

    public static Instant now() {
        return Instant.ofEpochMilli(Workflow.currentTimeMillis());
    }

    public E entity() {
        return entity;
    }

    /** Records an event. The loop acts on it within the same workflow task. */
    public void apply(Consumer<Instant> event) {
        Instant now = now();
        rules.current();
        event.accept(now);
        entity.settle(now);
        lastEventAt = now;
        woken = true;
    }

    /** For an event that processes of 0.1.0, which read only the memo, must see at once. */
    public void applyAndShow(Consumer<Instant> event) {
        recorder.hurry();
        apply(event);
    }

    /**
     * Keeps an Update open until its work is finished or the memo is next written, which is soon. Its sender then need
     * not ask how quick work has ended.
     */
    public void hold(BooleanSupplier finished) {
        if (held < MOST_HELD) {
            held++;
            Workflow.await(() -> !woken && (finished.getAsBoolean() || !recorder.memoLags()));
            held--;
        }
    }

    /** Returns when the entity has ended. A cancellation from the web UI is ignored: it would strand what is attached. */
    public void run() {
        Workflow.newDetachedCancellationScope(this::loop).run();
    }

    private void loop() {
        Workflow.setCurrentDetails(entity.details(now()));
        while (true) {
            Instant now = now();
            woken = false;
            entity.settle(now);
            if (drainUntil == null
                    && exceeds(LONGEST_HISTORY, marks() ? LARGEST_HISTORY_BYTES : 4 * LARGE_HISTORY_BYTES)) {
                drainUntil = now.plus(DRAIN);
            }
            steps.advance(now, drainUntil == null);
            if (drainUntil == null || !state.rules().has(Change.RETRY_SIGNALS)) {
                signals.sendDue(now);
            }
            if (recorder.record(now, !steps.idle())) {
                lastEventAt = now;
            }
            if (woken && marks()) {
                continue; // A handler ran while the marker was written.
            }
            boolean mayClose = !state.outbox().anyInFlight() && Workflow.isEveryHandlerFinished();
            if (mayClose && steps.idle() && state.outbox().isEmpty() && entity.ended()) {
                return;
            }
            if (mayClose && mustContinue(now)) {
                continueAsNew(now);
            }
            setTimer(now);
            boolean handlersWereRunning = !Workflow.isEveryHandlerFinished();
            Workflow.await(() -> woken || (handlersWereRunning && Workflow.isEveryHandlerFinished()));
        }
    }

    private boolean marks() {
        return state.rules().has(Change.RECORD_IN_HISTORY);
    }

    private boolean mustContinue(Instant now) {
        if (!steps.idle()) {
            return drainUntil != null && !drainUntil.isAfter(now);
        }
        return exceeds(LONG_HISTORY, marks() ? LARGEST_HISTORY_BYTES : LARGE_HISTORY_BYTES)
                || (lastEventAt != null && !lastEventAt.plus(quiet).isAfter(now));
    }

    private static boolean exceeds(int events, long bytes) {
        return Workflow.getInfo().getHistoryLength() > events
                || Workflow.getInfo().getHistorySize() > bytes;
    }

    private void continueAsNew(Instant now) {
        steps.abandon(now);
        if (steps.anyStarted()) {
            state.stepsIn(new EarlierExecution(Workflow.getInfo().getRunId(), now));
        }
        // Temporal carries neither the memo nor the search attributes into the new run.
        ContinueAsNewOptions options = ContinueAsNewOptions.newBuilder()
                .setMemo(recorder.memo())
                .setTypedSearchAttributes(Workflow.getTypedSearchAttributes())
                .build();
        Workflow.continueAsNew(options, new Start<>(entity, true, null));
    }

    private void setTimer(Instant now) {
        Instant own = entity.nextWake(now).orElse(null);
        Instant signal = state.outbox().nextRetry(now).orElse(null);
        Instant quietAt = lastEventAt == null || !steps.idle() ? null : lastEventAt.plus(quiet);
        Times.earliestAfter(now, Stream.of(own, signal, drainUntil, quietAt))
                .ifPresent(at -> timer.fireBy(at, now, () -> {
                    if (at.equals(own)) {
                        return entity.wakeSummary(at, now);
                    }
                    return at.equals(signal)
                            ? "Retry a Signal to a workflow that is not running"
                            : "Start a fresh history if all is quiet";
                }));
    }

    private void wake() {
        rules.current();
        woken = true;
    }
}
