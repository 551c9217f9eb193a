package berth.worker;

import berth.activities.call.LogScope;
import berth.model.text.Kebab;
import berth.workflows.message.FinishedAttachment;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs and times each attach and detach that ends. */
final class AttachmentLog implements Consumer<FinishedAttachment> {
    private static final Logger LOG = LoggerFactory.getLogger("berth.attachments");
    private static final Duration[] BUCKETS = Stream.of(50, 100, 250, 1_000, 5_000, 30_000, 120_000, 600_000)
            .map(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final LogScope scope;
    private final MeterRegistry registry;

    AttachmentLog(LogScope scope, MeterRegistry registry) {
        this.scope = scope;
        this.registry = registry;
    }

    @Override
    public void accept(FinishedAttachment finished) {
        scope.about(
                finished.volume(),
                finished.node(),
                () -> LOG.info(
                        "Attachment {} is {} after {} ms.",
                        finished.name(),
                        Kebab.of(finished.outcome()),
                        finished.took().toMillis()));
        if (finished.outcome() != FinishedAttachment.Outcome.FAILED) {
            Timer.builder(finished.outcome() == FinishedAttachment.Outcome.ATTACHED ? "berth.attach" : "berth.detach")
                    .description("From the request to the last call")
                    .tags(
                            "cluster",
                            scope.cluster().value(),
                            "plugin",
                            finished.plugin().value())
                    .serviceLevelObjectives(BUCKETS)
                    .register(registry)
                    .record(finished.took());
        }
    }
}
