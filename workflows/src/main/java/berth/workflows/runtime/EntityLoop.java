package berth.workflows.runtime;

import static java.util.Objects.requireNonNull;

import berth.model.text.Kebab;
import berth.model.text.Times;
import berth.workflows.entity.Entity;
import berth.workflows.message.FinishedAttachment;
import berth.workflows.protocol.Attributes;
import berth.workflows.protocol.Start;
import io.temporal.workflow.ContinueAsNewOptions;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one loop behind every long-lived workflow: apply events, start the steps that are due, send notices, publish
 * the memo, wait. All decisions are the entity's; this only turns them into Temporal's commands.
 */
public final class EntityLoop<E extends Entity> {
    /** A cold replay of this many events takes some 75 ms. The run ends at the next moment when nothing is out. */
    private static final int LONG_HISTORY = 500;
    /** A run that is never idle stops starting steps here, and hands over those that do not end soon as lost. */
    private static final int LONGEST_HISTORY = 2000;

    private static final long LARGE_HISTORY_BYTES = 2 << 20;
    private static final Duration DRAIN = Duration.ofSeconds(3);

    private final E entity;
    private final StepRunner steps;
    private final Outbox outbox;
    private final Duration quiet = QuietPeriod.after(Workflow.getInfo().getWorkflowId());
    private final WakeTimer alarm = new WakeTimer(this::poke);
    private @Nullable Instant lastEventAt;
    private @Nullable Instant drainUntil;
    private boolean poked;

    public EntityLoop(Start<E> start, Consumer<FinishedAttachment> observer) {
        entity = requireNonNull(start.state());
        steps = new StepRunner(entity, this::apply);
        outbox = new Outbox(entity, observer, this::apply);
        if (start.continued()) {
            entity.takeChanged();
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
        event.accept(now);
        entity.settle(now);
        lastEventAt = now;
        poke();
    }

    /** Returns when the entity has ended. A cancellation from the web UI is ignored: it would strand what is attached. */
    public void run() {
        Workflow.newDetachedCancellationScope(this::loop).run();
    }

    private void loop() {
        Workflow.setCurrentDetails(entity.details(now()));
        while (true) {
            Instant now = now();
            poked = false;
            entity.settle(now);
            if (drainUntil == null && exceeds(LONGEST_HISTORY, 4 * LARGE_HISTORY_BYTES)) {
                drainUntil = now.plus(DRAIN);
            }
            steps.advance(now, drainUntil == null);
            outbox.send(entity.takeNotices());
            publish(now);
            boolean atRest = outbox.idle() && Workflow.isEveryHandlerFinished();
            if (atRest && steps.idle() && entity.ended()) {
                return;
            }
            if (atRest && mustContinue(now)) {
                continueAsNew(now);
            }
            setAlarm(now);
            boolean handlersWereRunning = !Workflow.isEveryHandlerFinished();
            Workflow.await(() -> poked || (handlersWereRunning && Workflow.isEveryHandlerFinished()));
        }
    }

    private void publish(Instant now) {
        if (!entity.takeChanged()) {
            return;
        }
        lastEventAt = now;
        Workflow.upsertMemo(Map.of(Attributes.MEMO, entity.memo()));
        Workflow.setCurrentDetails(entity.details(now));
        String status = Kebab.of(entity.status());
        if (!status.equals(Workflow.getTypedSearchAttributes().get(Attributes.STATE))) {
            Workflow.upsertTypedSearchAttributes(Attributes.STATE.valueSet(status));
        }
    }

    private boolean mustContinue(Instant now) {
        if (!steps.idle()) {
            return drainUntil != null && !drainUntil.isAfter(now);
        }
        return exceeds(LONG_HISTORY, LARGE_HISTORY_BYTES)
                || (lastEventAt != null && !lastEventAt.plus(quiet).isAfter(now));
    }

    private static boolean exceeds(int events, long bytes) {
        return Workflow.getInfo().getHistoryLength() > events
                || Workflow.getInfo().getHistorySize() > bytes;
    }

    private void continueAsNew(Instant now) {
        steps.abandon(now);
        // Neither the memo nor the attributes cross over by themselves.
        ContinueAsNewOptions options = ContinueAsNewOptions.newBuilder()
                .setMemo(Map.of(Attributes.MEMO, entity.memo()))
                .setTypedSearchAttributes(Workflow.getTypedSearchAttributes())
                .build();
        Workflow.continueAsNew(options, new Start<>(entity, true, null));
    }

    private void setAlarm(Instant now) {
        Optional<Instant> own = entity.nextWake(now);
        Times.earliestAfter(
                        now,
                        Stream.of(
                                own.orElse(null),
                                drainUntil,
                                lastEventAt == null || !steps.idle() ? null : lastEventAt.plus(quiet)))
                .ifPresent(at -> alarm.ringBy(
                        at,
                        now,
                        () -> own.filter(at::equals).isPresent()
                                ? entity.wakeSummary(at, now)
                                : "Start a fresh history if all is quiet"));
    }

    private void poke() {
        poked = true;
    }
}
