package berth.worker;

import static berth.worker.InMemoryTemporal.CLUSTER;
import static berth.worker.InMemoryTemporal.N1;
import static berth.worker.InMemoryTemporal.PLUGIN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import berth.activities.node.DataFolder;
import berth.activities.node.NodeHost;
import berth.activities.node.UsageMeter;
import berth.activities.plugin.PluginConnection;
import berth.activities.secret.SecretResolver;
import berth.io.SecretKeys;
import berth.io.StartupException;
import berth.model.id.NodeId;
import berth.model.problem.Refusal;
import berth.temporal.Liveness;
import berth.workflows.info.NodePlugin;
import berth.workflows.message.WorkflowIds;
import berth.workflows.node.rules.NodeReport;
import berth.workflows.node.rules.NodeState;
import berth.workflows.plugin.rules.PluginState;
import berth.workflows.progress.Observation;
import berth.workflows.step.StepKind;
import berth.workflows.step.TaskQueues;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.temporal.worker.WorkerFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class NodeReporterTest extends ReporterFixture {
    private static final String WORKFLOW = WorkflowIds.node(CLUSTER, N1);

    private String bootId = "boot-1";
    private DataFolder data;
    private NodeReporter reporter;

    @BeforeEach
    void start() {
        connect(driver.node("n1"), StepKind.Side.NODE);
        data = DataFolder.open(folder.resolve("data"), CLUSTER, N1);
        reporter = reporterOn(data);
        reporter.register(true);
        reporter.report();
    }

    @AfterEach
    void unlock() {
        data.close();
    }

    @Test
    void aNewNodeGetsItsWorkflowsAndReportsItsFolderBootAndPlugins() {
        NodeReport report = awaitReport(any -> true);

        assertThat(polling).isTrue();
        assertThat(List.of(report.workerId(), report.dataDir(), report.bootId()))
                .containsExactly(data.workerId(), data.path().toString(), "boot-1");
        assertThat(report.plugins())
                .isEqualTo(Map.of(PLUGIN, new NodePlugin(plugin.health(), true, plugin.identity())));
        assertThat(temporal.entities.living(WorkflowIds.plugin(CLUSTER, PLUGIN), PluginState.class))
                .isPresent();
    }

    @Test
    void anIdleWorkerWritesNoHistory() {
        awaitReport(any -> true);
        temporal.await(WorkflowIds.plugin(CLUSTER, PLUGIN), PluginState.class, known -> known.hasNode(N1));

        reporter.register(false);
        reporter.report();

        assertThat(temporal.signals).containsExactly("report");
    }

    @Test
    void aRebootAndAPluginsCrashAreReported() {
        bootId = "boot-2";
        reporter.report();
        awaitReport(report -> report.bootId().equals("boot-2"));

        crash(driver.node("n1"));
        reporter.report();
        awaitReport(report -> !report.plugins().get(PLUGIN).health().healthy());
    }

    @Test
    void aReturnIsReportedThoughNothingElseHasChanged() {
        Instant since = awaitReport(any -> true).presentSince();

        reporter.register(true);
        reporter.report();

        awaitReport(report -> report.presentSince().isAfter(since));
    }

    @Test
    void aReportToATerminatedWorkflowFailsAndIsSentOnceThatRunsAgain() {
        awaitReport(any -> true);
        temporal.terminate(WORKFLOW);
        bootId = "boot-2";
        assertThatThrownBy(reporter::report).isInstanceOf(Refusal.class);

        reporter.register(true);
        reporter.report();

        awaitReport(report -> report.bootId().equals("boot-2"));
    }

    @Test
    void aWorkerWithAnotherFolderTakesOverFromOneThatIsSilent() {
        awaitReport(any -> true);
        try (DataFolder other = DataFolder.open(folder.resolve("other"), CLUSTER, N1)) {
            NodeReporter second = reporterOn(other);
            second.register(true);
            second.report();

            awaitReport(report -> report.workerId().equals(other.workerId()));
        }
    }

    @Test
    void aSecondWorkerForALiveNodeStopsBeforeItTakesAnyCall() {
        awaitReport(any -> true);
        temporal.beforeListingWorkers =
                () -> Liveness.beat(temporal.entities.client(), data.workerId(), List.of(TaskQueues.host(CLUSTER, N1)));
        polling = false;
        try (DataFolder other = DataFolder.open(folder.resolve("other"), CLUSTER, N1)) {
            assertThatThrownBy(() -> reporterOn(other).register(true))
                    .isInstanceOf(StartupException.class)
                    .hasMessageContainingAll(
                            "Another worker is already running for node n1",
                            data.path().toString());
        }
        assertThat(polling).isFalse();
    }

    @Test
    void aCloneOfALiveHostTakesNoWorkAndIsNamedInTheNodesWarnings() throws InterruptedException {
        awaitReport(any -> true);
        temporal.beforeListingWorkers =
                () -> Liveness.beat(temporal.entities.client(), data.workerId(), List.of(TaskQueues.host(CLUSTER, N1)));
        bootId = "boot-of-the-clone";
        Thread clone = new Thread(() -> catchThrowable(() -> reporterOn(data).register(true)));

        clone.start();
        NodeState node = temporal.await(
                WORKFLOW,
                NodeState.class,
                state -> state.view(true, Observation.at(Instant.now()))
                        .warnings()
                        .toString()
                        .contains("boot-of-the-clone"));
        clone.interrupt();
        clone.join();

        assertThat(polling).isFalse();
        assertThat(node.report().orElseThrow().bootId()).isEqualTo("boot-1");
    }

    private NodeReporter reporterOn(DataFolder dataFolder) {
        NodeWorker.Settings settings = new NodeWorker.Settings(
                CLUSTER,
                N1,
                dataFolder.path(),
                Map.of(),
                Set.of(PLUGIN),
                null,
                folder.resolve("boot-id"),
                Duration.ofHours(1),
                null,
                SecretKeys.none(),
                Duration.ofMinutes(1));
        NodeHost host = NodeHost.of(
                dataFolder,
                () -> bootId,
                Map.of(PLUGIN, plugin),
                new SecretResolver(SecretKeys.none(), null),
                Duration.ofHours(1),
                new UsageMeter(new NodeId("n1"), Map.of(), Duration.ofHours(1)));
        PluginConnection controller = new PluginConnection(
                PluginConnection.Settings.ofController(PLUGIN, driver.node("n1").path(), Duration.ofHours(1)),
                new SimpleMeterRegistry(),
                Tags.empty(),
                UnaryOperator.identity(),
                () -> {});
        NodeAdmission admission = new NodeAdmission(CLUSTER, N1, temporal.entities, () -> polling = false);
        return new NodeReporter(
                settings,
                temporal.entities,
                host,
                Map.of(
                        PLUGIN,
                        new ServedPlugin(
                                new PluginFolder.Entry(driver.node("n1").path(), true),
                                plugin,
                                controller,
                                WorkerFactory.newInstance(temporal.entities.client()))),
                name -> false,
                admission,
                new RecordsWatch(CLUSTER, N1, temporal.entities, host, () -> {}),
                claims -> polling = true);
    }

    private NodeReport awaitReport(Predicate<NodeReport> test) {
        return temporal.await(
                        WORKFLOW,
                        NodeState.class,
                        node -> node.report().filter(test).isPresent())
                .report()
                .orElseThrow();
    }
}
