package berth.api.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import berth.api.testing.SampleViews;
import berth.model.id.ClusterId;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import org.junit.jupiter.api.Test;

class InventoryGaugesTest {
    private static final ClusterId PROD = new ClusterId("prod");
    private static final ClusterInventory BAD_DAY = new ClusterInventory(
            PROD,
            false,
            SampleViews.ATTACHMENTS,
            SampleViews.NODES,
            SampleViews.PLUGINS,
            List.of(SampleViews.LATE_SCHEDULE));

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final InventoryGauges gauges = new InventoryGauges(registry);

    @Test
    void countsByStateAndHealth() {
        gauges.show(List.of(BAD_DAY));

        assertThat(registry.scrape().lines())
                .contains(
                        "berth_attachments{cluster=\"prod\",state=\"failed\"} 1.0",
                        "berth_nodes{cluster=\"prod\",state=\"unreachable\"} 1.0",
                        "berth_nodes{cluster=\"prod\",state=\"fenced\"} 0.0",
                        "berth_schedule_late{cluster=\"prod\",schedule=\"hourly\"} 1.0",
                        "berth_plugin_controller_healthy{cluster=\"prod\",plugin=\"ebs\"} 1.0",
                        "berth_plugin_nodes{cluster=\"prod\",health=\"unhealthy\",plugin=\"ebs\"} 1.0")
                .noneMatch(line -> line.matches("berth_plugin_controller_healthy.*nfs.*"));
    }

    @Test
    void theOldestUnfinishedIsNeitherAStandbyNorAFailure() {
        assertThat(BAD_DAY.oldestUnfinished(SampleViews.NOW)).hasSeconds(600);
    }

    @Test
    void whatIsGoneFallsToZeroOrDisappears() {
        gauges.show(List.of(BAD_DAY));
        gauges.show(List.of(new ClusterInventory(PROD, false, List.of(), List.of(), List.of(), List.of())));

        assertThat(registry.scrape())
                .contains("berth_attachments{cluster=\"prod\",state=\"failed\"} 0.0")
                .contains("berth_attachment_oldest_unfinished_seconds{cluster=\"prod\"} 0.0")
                .doesNotContain("ebs");
    }
}
