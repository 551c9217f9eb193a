package berth.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import berth.cli.e2e.Stacks;
import berth.cli.install.ProjectFolder;
import berth.testkit.os.Daemon;
import berth.testkit.os.Ports;
import berth.testkit.stack.Await;
import berth.testkit.stack.RawRestClient;
import berth.testkit.stack.Stack;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** A cluster worker's {@code /metrics}, with a real Temporal server. */
class WorkerMetricsIT {
    @Test
    void anInputAndASignalThatCannotBeDecodedShowOnTheScrapeAndInTheLog() {
        try (Stack stack = Stacks.start()) {
            String listen = "127.0.0.1:" + Ports.free();
            Daemon worker = stack.cluster("main").startWorker(List.of(), "--metrics-listen=" + listen);
            Await.that("the worker").until(() -> worker.output().contains("is taking requests"));
            RawRestClient metrics = new RawRestClient("http://" + listen);
            assertThat(scrape(metrics)).doesNotContain("execution_failed", "corrupted_signals");

            stack.temporal()
                    .cli(
                            "workflow",
                            "start",
                            "--type=Volume",
                            "--task-queue=berth/main",
                            "--workflow-id=volume/main/broken",
                            "--input=[1]");
            stack.temporal().cli("workflow", "signal", "--workflow-id=cluster/main", "--name=configure", "--input=[1]");

            Await.that("both counters")
                    .untilAsserted(
                            () -> assertThat(scrape(metrics))
                                    .contains(
                                            "\ntemporal_workflow_task_execution_failed_total{cluster=\"main\",failure_reason=\"WorkflowError\",workflow_type=\"Volume\"} ",
                                            "\ntemporal_corrupted_signals_total{cluster=\"main\",workflow_type=\"Cluster\"} 1.0"));
            assertThat(scrape(metrics))
                    .contains(sdkMetricsOfTheAlertsAndTheDocs())
                    .doesNotContain("task_queue");
            // The alerts tell the operator to search for these.
            assertThat(worker.output())
                    .contains(
                            "Workflow task processing failure",
                            "volume/main/broken",
                            "Failure deserializing signal input");
        }
    }

    private static String scrape(RawRestClient metrics) {
        return metrics.get("/metrics").expect(200).body().asText();
    }

    private static List<String> sdkMetricsOfTheAlertsAndTheDocs() {
        return Pattern.compile("\\btemporal_[a-z_]+")
                .matcher(ProjectFolder.read("packaging/prometheus/alerts.yml")
                        + ProjectFolder.read("docs/observability.md"))
                .results()
                .map(MatchResult::group)
                .toList();
    }
}
