package berth.worker;

import static org.assertj.core.api.Assertions.assertThat;

import berth.model.id.ClusterId;
import com.uber.m3.tally.Scope;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SdkMetricsTest {
    private final MeterRegistry registry = new SimpleMeterRegistry();

    @Test
    void aThousandTaskQueuesShareOneSeriesThatHasEveryLabel() throws Exception {
        try (Scope sdk = SdkMetrics.scope(registry, new ClusterId("prod"))) {
            for (int node = 0; node < 1000; node++) {
                sdk.tagged(Map.of("task_queue", "node-" + node, "operation", "Signal"))
                        .counter("temporal_request_failure")
                        .inc(1);
            }
            InMemoryTemporal.SOON
                    .ignoreExceptions()
                    .until(() ->
                            registry.get("temporal_request_failure").counter().count() == 1000);
        }

        Counter failures = registry.get("temporal_request_failure").counter();
        assertThat(Tags.of(failures.getId().getTags()))
                .isEqualTo(Tags.of("cluster", "prod", "operation", "Signal", "status_code", ""));
    }

    @Test
    void otherMetricsAreDroppedAndTheRegistryOutlivesTheScope() throws Exception {
        try (Scope sdk = SdkMetrics.scope(registry, new ClusterId("prod"))) {
            sdk.counter("temporal_request").inc(1);
            sdk.gauge("temporal_num_pollers").update(1);
            sdk.timer("temporal_request_latency").start().stop();
        }

        assertThat(registry.getMeters()).isEmpty();
        assertThat(registry.isClosed()).isFalse();
    }
}
