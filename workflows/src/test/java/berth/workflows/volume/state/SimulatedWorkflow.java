package berth.workflows.volume.state;

import berth.model.text.Times;
import berth.workflows.entity.Entity;
import berth.workflows.message.Message;
import berth.workflows.step.Step;
import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/** Does for an entity what its workflow does: steps, ordered notices, one timer, and a memo. */
final class SimulatedWorkflow<E extends Entity> {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .addModule(new JavaTimeModule())
            .visibility(PropertyAccessor.ALL, JsonAutoDetect.Visibility.NONE)
            .visibility(PropertyAccessor.CREATOR, JsonAutoDetect.Visibility.ANY)
            .visibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
            .build();

    private final Agenda agenda;
    private final SimulatedWorkers workers;
    private final Consumer<Message> post;
    private final boolean keepsMemo;
    private Instant lastDelivery = VolumeSamples.START;
    private Instant alarm = VolumeSamples.START;
    private int run;
    private byte[] memo;
    E entity;
    Runnable afterEachTurn = () -> {};

    SimulatedWorkflow(E entity, Agenda agenda, SimulatedWorkers workers, Consumer<Message> post, boolean keepsMemo) {
        this.entity = entity;
        this.agenda = agenda;
        this.workers = workers;
        this.post = post;
        this.keepsMemo = keepsMemo;
    }

    void apply(BiConsumer<E, Instant> event) {
        Instant now = agenda.now();
        event.accept(entity, now);
        entity.settle(now);
        for (Optional<Step> next = entity.begin(now); next.isPresent(); next = entity.begin(now)) {
            start(next.get());
        }
        for (Message notice : entity.takeNotices()) {
            lastDelivery =
                    Times.latest(lastDelivery, agenda.timeWithin(Duration.ofMillis(agenda.chance(0.05) ? 3000 : 200)));
            agenda.at(lastDelivery, () -> post.accept(notice));
        }
        if (entity.takeChanged() && keepsMemo) {
            memo = write(entity.memo());
        }
        entity.nextWake(now)
                .filter(at -> !alarm.isAfter(now) || at.isBefore(alarm))
                .ifPresent(at -> {
                    alarm = at;
                    agenda.at(at, () -> apply((same, later) -> {}));
                });
        afterEachTurn.run();
    }

    /** The run is terminated, and a new one goes on from the memo alone. The old one's steps still make their calls. */
    <M> void restartFromMemo(Class<M> type, Function<M, E> revive) {
        run++;
        try {
            entity = revive.apply(JSON.readValue(memo, type));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        apply((revived, now) -> revived.recover(now, now));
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
            return JSON.writeValueAsBytes(state);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
