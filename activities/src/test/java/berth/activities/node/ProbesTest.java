package berth.activities.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import berth.model.id.VolumeId;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class ProbesTest {
    @Test
    void aProbeThatHangsKeepsOneThreadAndItsLateAnswerIsDroppedAfterAStep() {
        Probes probes = new Probes();
        VolumeId db = new VolumeId("db");
        AtomicInteger started = new AtomicInteger();
        CompletableFuture<String> kernel = new CompletableFuture<>();
        Supplier<Probes.Outcome<String>> poll = () ->
                probes.poll(db, "mount", String.class, () -> started.incrementAndGet() == 1 ? kernel.join() : "fresh");

        await().atMost(Duration.ofMinutes(1)).until(() -> poll.get().hung());
        probes.settle(db);
        assertThat(poll.get().hung()).isTrue();
        assertThat(started).hasValue(1);

        kernel.complete("from before the step");
        assertThat(await().until(() -> poll.get().answer(), Objects::nonNull)).isEqualTo("fresh");
    }
}
