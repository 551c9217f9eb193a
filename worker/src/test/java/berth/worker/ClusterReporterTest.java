package berth.worker;

import static berth.worker.InMemoryTemporal.CLUSTER;
import static berth.worker.InMemoryTemporal.N1;
import static berth.worker.InMemoryTemporal.PLUGIN;
import static berth.worker.InMemoryTemporal.SOON;
import static org.assertj.core.api.Assertions.assertThat;

import berth.io.SecretKeys;
import berth.model.spec.PluginSettings;
import berth.workflows.info.ClusterContext;
import berth.workflows.info.NodePlugin;
import berth.workflows.message.Message;
import berth.workflows.message.Stamp;
import berth.workflows.message.WorkflowIds;
import berth.workflows.node.NodeWorkflow;
import berth.workflows.node.rules.NodeState;
import berth.workflows.plugin.PluginWorkflow;
import berth.workflows.plugin.rules.PluginState;
import berth.workflows.step.StepKind;
import io.grpc.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ClusterReporterTest extends ReporterFixture {
    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final PluginSettings SERIAL = new PluginSettings(Map.of(), true, true, null, true, true, false);

    private ClusterReporter reporter;

    @BeforeEach
    void start() {
        connect(driver.controller(), StepKind.Side.CONTROLLER);
        reporter = reporterWith(MINUTE);
        reporter.register(true);
    }

    @Test
    void aNewClusterGetsItsSettingsItsControllerAndOneAuditSchedule() {
        reporter.report();
        reporter.report();

        assertThat(polling).isTrue();
        assertThat(temporal.entities.settings(CLUSTER).rpcTimeout()).isEqualTo(MINUTE);
        temporal.await(
                WorkflowIds.plugin(CLUSTER, PLUGIN),
                PluginState.class,
                state -> plugin.health().fingerprint().equals(state.info().fingerprint()));
        assertThat(temporal.schedules).singleElement().satisfies(schedule -> {
            assertThat(schedule.getScheduleId()).isEqualTo(WorkflowIds.auditSchedule(CLUSTER));
            assertThat(schedule.getSchedule()
                            .getSpec()
                            .getInterval(0)
                            .getInterval()
                            .getSeconds())
                    .isEqualTo(600);
        });
    }

    @Test
    void aControllerIsReportedOnAChangeOrAReturnAndAtNoOtherTime() {
        reporter.report();
        temporal.await(
                WorkflowIds.plugin(CLUSTER, PLUGIN),
                PluginState.class,
                known -> !known.controllerHealth().isEmpty());
        reporter.register(false);
        reporter.report();
        assertThat(temporal.signals).containsExactly("controllerReported");

        reporter.register(true);
        reporter.report();
        assertThat(temporal.signals).hasSize(2);

        crash(driver.controller());
        reporter.report();
        assertThat(temporal.signals).hasSize(3);
    }

    @Test
    void theSettingsOfTheWorkerThatStartedLastStand() {
        reporterWith(MINUTE.multipliedBy(5)).register(true);
        SOON.until(() -> temporal.entities.settings(CLUSTER).rpcTimeout().toMinutes() == 5);

        reporter.register(true);

        assertThat(temporal.signals).containsExactly("configure");
    }

    @Test
    void nodesKeepNewSettingsForClaimsThatAreOnTheirWay() {
        String node = WorkflowIds.node(CLUSTER, N1);
        String ofPlugin = WorkflowIds.plugin(CLUSTER, PLUGIN);
        temporal.entities.start(NodeWorkflow.TYPE, node, new NodeState(CLUSTER, N1), null);
        PluginWorkflow workflow = temporal.entities.running(PluginWorkflow.class, ofPlugin);
        workflow.nodeReported(new Message.NodeReported(PLUGIN, N1, new NodePlugin(plugin.health(), false, null)));
        temporal.await(ofPlugin, PluginState.class, state -> state.hasNode(N1));

        reporterWith(MINUTE.multipliedBy(5)).register(true);
        workflow.configure(SERIAL, new Stamp("test", Instant.now()));

        temporal.await(node, NodeState.class, state -> {
            ClusterContext kept = state.settings().contextFor(PLUGIN);
            return kept.settings().rpcTimeout().toMinutes() == 5
                    && kept.plugin().equals(SERIAL);
        });
    }

    @Test
    void settingsAreGivenBackToAWorkflowThatAnotherWorkerRebuiltWithout() {
        String id = WorkflowIds.plugin(CLUSTER, PLUGIN);
        temporal.entities.running(PluginWorkflow.class, id).configure(SERIAL, new Stamp("test", Instant.now()));
        reporter.register(false);
        temporal.terminate(id);
        temporal.entities.start(PluginWorkflow.TYPE, id, PluginState.rebuilt(CLUSTER, PLUGIN, null), PLUGIN);

        reporter.register(false);

        temporal.await(
                id, PluginState.class, state -> SERIAL.equals(state.info().settings()));
    }

    @Test
    void aScheduleThatCannotBeMadeHoldsNothingUpAndIsTriedUntilItExists() {
        temporal.status = Status.PERMISSION_DENIED;
        reporter.report();
        assertThat(temporal.signals).containsExactly("controllerReported");

        temporal.status = Status.ALREADY_EXISTS;
        reporter.report();
        reporter.report();
        assertThat(temporal.schedules).hasSize(2);
    }

    private ClusterReporter reporterWith(Duration rpcTimeout) {
        ClusterWorker.Settings settings = new ClusterWorker.Settings(
                CLUSTER, Map.of(), Set.of(), null, rpcTimeout, null, List.of(), false, MINUTE, null, SecretKeys.none());
        return new ClusterReporter(settings, temporal.entities, "w-1", List.of(plugin), () -> polling = true);
    }
}
