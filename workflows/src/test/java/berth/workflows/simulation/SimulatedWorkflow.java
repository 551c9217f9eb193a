package berth.workflows.simulation;

import berth.model.text.Times;
import berth.workflows.VolumeSamples;
import berth.workflows.activity.Step;
import berth.workflows.entity.Entity;
import berth.workflows.entity.EntityState;
import berth.workflows.entity.Rules;
import berth.workflows.message.Message;
import berth.workflows.protocol.Payloads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Does for an entity what its workflow does: steps, Signals, one timer, and a memo. */
final class SimulatedWorkflow<E extends Entity> {
    private final Agenda agenda;
    private final SimulatedWorkers workers;
    private final Supplier<Rules> deployed;
    private final BiPredicate<E, Message> deliver;
    private final boolean keepsMemo;
    private Instant timer = VolumeSamples.START;
    private int run;
    private boolean stopped;
    private byte[] memo;
    E entity;
    Runnable afterEachTurn = () -> {};

    /** {@code deliver} returns false if the addressee is not running. */
    SimulatedWorkflow(
            E entity,
            Agenda agenda,
            SimulatedWorkers workers,
            Supplier<Rules> deployed,
            BiPredicate<E, Message> deliver,
            boolean keepsMemo) {
        this.entity = entity;
        this.agenda = agenda;
        this.workers = workers;
        this.deployed = deployed;
        this.deliver = deliver;
        this.keepsMemo = keepsMemo;
    }

    void stop() {
        run++;
        stopped = true;
    }

    void apply(BiConsumer<E, Instant> event) {
        if (stopped) {
            return;
        }
        Instant now = agenda.now();
        EntityState state = entity.memo();
        state.follow(deployed.get());
        event.accept(entity, now);
        entity.settle(now);
        for (Optional<Step> next = entity.begin(now); next.isPresent(); next = entity.begin(now)) {
            start(next.get());
        }
        state.outbox().takeDue(now, state.rules()).forEach(this::signal);
        if (state.takeChanged() && keepsMemo) {
            memo = write(state);
        }
        Times.earliestAfter(now, Stream.concat(entity.nextWake(now).stream(), state.outbox().nextRetry(now).stream()))
                .filter(at -> !timer.isAfter(now) || at.isBefore(timer))
                .ifPresent(at -> {
                    timer = at;
                    agenda.at(at, () -> apply((same, later) -> {}));
                });
        afterEachTurn.run();
    }

    /**
     * The run is terminated, and a new one goes on from the memo alone. The old one's steps still make their calls,
     * and its unsent Signals are lost.
     */
    <M> void restartFromMemo(Class<M> type, Function<M, E> revive) {
        run++;
        try {
            entity = revive.apply(Payloads.JSON.readValue(memo, type));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        apply((revived, now) -> revived.recover(now, now));
    }

    private void signal(String workflowId, List<Message> batch) {
        int sentIn = run;
        agenda.within(Duration.ofMillis(agenda.chance(0.05) ? 3000 : 200), () -> {
            if (run != sentIn) {
                return;
            }
            boolean delivered = batch.stream().allMatch(message -> deliver.test(entity, message));
            agenda.within(Duration.ofMillis(50), () -> {
                if (run == sentIn) {
                    apply((sender, now) -> {
                        if (delivered) {
                            sender.memo().outbox().done(workflowId);
                        } else {
                            sender.memo().outbox().failed(workflowId, false, sender, now);
                        }
                    });
                }
            });
        });
    }

    private void start(Step step) {
        int startedIn = run;
        agenda.log("start " + step);
        workers.schedule(step, () -> run != startedIn || entity.stillWants(step), (reply, failure) -> {
            if (run == startedIn) {
                agenda.log("end " + step + (failure == null ? "" : ": " + failure.cause() + " " + failure.error()));
                apply((current, now) -> {
                    if (failure == null) {
                        current.succeeded(step, reply, now);
                    } else {
                        current.failed(step, failure, now);
                    }
                });
            }
        });
    }

    private static byte[] write(Object state) {
        try {
            return Payloads.JSON.writeValueAsBytes(state);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
