package berth.worker;

import static berth.worker.InMemoryTemporal.CLUSTER;
import static berth.worker.InMemoryTemporal.N1;
import static berth.worker.InMemoryTemporal.PLUGIN;
import static org.assertj.core.api.Assertions.assertThat;

import berth.activities.call.LogScope;
import berth.model.csi.Fingerprint;
import berth.model.id.NodeId;
import berth.model.id.VolumeId;
import berth.temporal.EntityClient;
import berth.temporal.Liveness;
import berth.workflows.info.NodePlugin;
import berth.workflows.info.PluginHealth;
import berth.workflows.message.NodeClaim;
import berth.workflows.message.WorkflowIds;
import berth.workflows.node.NodeWorkflow;
import berth.workflows.node.rules.NodeReport;
import berth.workflows.node.rules.NodeState;
import berth.workflows.plugin.PluginWorkflow;
import berth.workflows.plugin.rules.PluginState;
import berth.workflows.step.TaskQueues;
import io.grpc.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Node n1 is silent, and n2 and n3 send heartbeats. The watch fences after 5 s, on a clock that the test gives it. */
class DeadNodeWatchTest {

    private final InMemoryTemporal temporal = new InMemoryTemporal();
    private final EntityClient entities = temporal.entities;
    private final DeadNodeWatch watch =
            new DeadNodeWatch(new LogScope(CLUSTER, null), entities, Duration.ofSeconds(5), false);

    @AfterEach
    void stop() {
        temporal.close();
    }

    @Test
    void aSilentNodeWhoseVolumesAControllerCanDetachIsFencedInTime() {
        startCluster("PUBLISH_UNPUBLISH_VOLUME", false, true);

        assertThat(fencedAfterChecksAt(0, 4)).isEmpty();
        assertThat(fencedAfterChecksAt(5)).containsExactly(N1);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "it holds no volume, PUBLISH_UNPUBLISH_VOLUME, false, false",
        "its plugin is node-only, PUBLISH_UNPUBLISH_VOLUME, true, true",
        "the controller cannot detach, CREATE_DELETE_VOLUME, false, true"
    })
    void aSilentNodeIsLeftAloneWhereAFenceWouldNotHelp(
            String because, String capability, boolean nodeOnly, boolean holdsAVolume) {
        startCluster(capability, nodeOnly, holdsAVolume);

        assertThat(fencedAfterChecksAt(0, 5, 10)).as(because).isEmpty();
    }

    @Test
    void aSilentNodeThatAnswersAPingIsNotFenced() {
        startCluster("PUBLISH_UNPUBLISH_VOLUME", false, true);
        temporal.answersPing = true;

        assertThat(fencedAfterChecksAt(0, 5)).isEmpty();
    }

    @Test
    void aCheckThatFailsStartsTheCountAgain() {
        startCluster("PUBLISH_UNPUBLISH_VOLUME", false, true);
        fencedAfterChecksAt(0);
        temporal.status = Status.INVALID_ARGUMENT;
        fencedAfterChecksAt(3);
        temporal.status = Status.OK;

        assertThat(fencedAfterChecksAt(5, 9)).isEmpty();
        assertThat(fencedAfterChecksAt(10)).containsExactly(N1);
    }

    @Test
    void aNodeThatIsStillListedAfterItsWorkflowWasDeletedDoesNotStopTheWatch() {
        startCluster("PUBLISH_UNPUBLISH_VOLUME", false, true);
        temporal.deleteButKeepListed(WorkflowIds.node(CLUSTER, N1));

        assertThat(fencedAfterChecksAt(0, 5)).isEmpty();
    }

    private List<NodeId> fencedAfterChecksAt(int... seconds) {
        for (int second : seconds) {
            watch.check(() -> Duration.ofSeconds(second));
        }
        return entities.nodes(CLUSTER).stream()
                .filter(NodeState::fenced)
                .map(NodeState::name)
                .toList();
    }

    private void startCluster(String controllerCapability, boolean nodeOnly, boolean holdsAVolume) {
        PluginHealth health = new PluginHealth(
                true,
                null,
                new Fingerprint("disk", "1", Set.of("CONTROLLER_SERVICE"), Set.of(controllerCapability)),
                1);
        String plugin = WorkflowIds.plugin(CLUSTER, PLUGIN);
        entities.ensureRunning(
                PluginWorkflow.TYPE, plugin, PluginState.class, new PluginState(CLUSTER, PLUGIN), PLUGIN);
        entities.running(PluginWorkflow.class, plugin)
                .controllerReported(new PluginState.ControllerReport("w", health));
        temporal.await(plugin, PluginState.class, state -> state.info().known());

        for (NodeId node : List.of(N1, new NodeId("n2"), new NodeId("n3"))) {
            String id = WorkflowIds.node(CLUSTER, node);
            entities.ensureRunning(NodeWorkflow.TYPE, id, NodeState.class, new NodeState(CLUSTER, node), null);
            NodeWorkflow workflow = entities.running(NodeWorkflow.class, id);
            workflow.report(new NodeReport(
                    "w",
                    "/data",
                    "boot-1",
                    Instant.EPOCH,
                    Map.of(PLUGIN, new NodePlugin(health, nodeOnly, null)),
                    true,
                    List.of()));
            long version = temporal.await(
                            id, NodeState.class, state -> state.report().isPresent())
                    .infoFor(PLUGIN)
                    .version();
            if (holdsAVolume) {
                workflow.claim(new NodeClaim(new VolumeId("db"), PLUGIN, 1, version, NodeClaim.Slot.NONE));
                temporal.await(id, NodeState.class, state -> !state.claims().isEmpty());
            }
        }
        temporal.beforeListingWorkers = () -> Liveness.beat(
                entities.client(),
                "w",
                List.of(TaskQueues.host(CLUSTER, new NodeId("n2")), TaskQueues.host(CLUSTER, new NodeId("n3"))));
    }
}
