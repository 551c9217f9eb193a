package berth.worker;

import static org.assertj.core.api.Assertions.assertThat;

import berth.activities.call.LogScope;
import berth.model.id.AttachmentName;
import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.workflows.message.FinishedAttachment;
import berth.workflows.message.FinishedAttachment.Outcome;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class AttachmentLogTest {
    private final MeterRegistry registry = new SimpleMeterRegistry();
    private final AttachmentLog log = new AttachmentLog(new LogScope(new ClusterId("prod"), null), registry);

    @Test
    void attachesAndDetachesAreTimedByPluginAndNeverByVolumeOrNode() {
        finish("db", Outcome.ATTACHED, 40);
        finish("cache", Outcome.ATTACHED, 60);
        finish("db", Outcome.DETACHED, 7);

        Timer attach = registry.get("berth.attach").timer();
        assertThat(Tags.of(attach.getId().getTags())).isEqualTo(Tags.of("cluster", "prod", "plugin", "disk"));
        assertThat(attach.totalTime(TimeUnit.MILLISECONDS)).isEqualTo(100);
        assertThat(registry.get("berth.detach").timer().totalTime(TimeUnit.MILLISECONDS))
                .isEqualTo(7);
    }

    @Test
    void aFailedAttachIsNotTimed() {
        finish("db", Outcome.FAILED, 40);

        assertThat(registry.getMeters()).isEmpty();
    }

    private void finish(String volume, Outcome outcome, long millis) {
        log.accept(new FinishedAttachment(
                new VolumeId(volume),
                new PluginName("disk"),
                new AttachmentName("pg"),
                new NodeId("n1"),
                outcome,
                Duration.ofMillis(millis)));
    }
}
