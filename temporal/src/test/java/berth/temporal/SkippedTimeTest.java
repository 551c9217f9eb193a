package berth.temporal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import berth.model.csi.CallError;
import berth.model.csi.Capacity;
import berth.model.csi.Code;
import berth.model.csi.Fingerprint;
import berth.model.csi.TopologyRequest;
import berth.model.id.AttachmentName;
import berth.model.id.ClusterId;
import berth.model.id.ExternalVolumeId;
import berth.model.id.NodeId;
import berth.model.id.OwnerName;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.model.report.TimelineEntry;
import berth.model.secret.Credentials;
import berth.model.spec.AttachmentOptions;
import berth.model.spec.MountOptions;
import berth.model.spec.VolumeSpec;
import berth.workflows.Workflows;
import berth.workflows.entity.Entity;
import berth.workflows.info.ClusterContext;
import berth.workflows.info.ClusterSettings;
import berth.workflows.info.ControllerInfo;
import berth.workflows.info.NodeInfo;
import berth.workflows.info.NodePlugin;
import berth.workflows.info.PluginHealth;
import berth.workflows.message.FoundClaims;
import berth.workflows.message.OwnerClaim;
import berth.workflows.message.Stamp;
import berth.workflows.message.WorkflowIds;
import berth.workflows.node.NodeWorkflow;
import berth.workflows.node.rules.NodeReport;
import berth.workflows.node.rules.NodeState;
import berth.workflows.owner.OwnerWorkflow;
import berth.workflows.owner.rules.OwnerState;
import berth.workflows.plugin.PluginWorkflow;
import berth.workflows.plugin.rules.PluginState;
import berth.workflows.protocol.Attributes;
import berth.workflows.protocol.Payloads;
import berth.workflows.protocol.StepReports;
import berth.workflows.step.Reply;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import berth.workflows.step.TaskQueues;
import berth.workflows.volume.VolumeWorkflow;
import berth.workflows.volume.request.AttachRequest;
import berth.workflows.volume.request.DefineRequest;
import berth.workflows.volume.request.DetachRequest;
import berth.workflows.volume.rules.Volume;
import io.temporal.activity.Activity;
import io.temporal.activity.DynamicActivity;
import io.temporal.api.enums.v1.IndexedValueType;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.testing.TestEnvironmentOptions;
import io.temporal.testing.TestWorkflowEnvironment;
import io.temporal.worker.Worker;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The real workflows on Temporal's in-memory server, over days. */
class SkippedTimeTest {
    private static final Duration UNTIL_AT_REST = Duration.ofMinutes(72);
    private static final ClusterId CLUSTER = new ClusterId("test");
    private static final PluginName PLUGIN = new PluginName("disk");
    private static final VolumeId DB = new VolumeId("db");
    private static final NodeId N1 = new NodeId("n1");
    private static final AttachmentName PG = new AttachmentName("pg");
    private static final String VOLUME = WorkflowIds.volume(CLUSTER, DB);
    private static final ClusterContext NO_CONTROLLER = new ClusterContext(
            ClusterSettings.DEFAULTS, new ControllerInfo(1, 1, ControllerInfo.Mode.ABSENT, null, false, null));

    private final TestWorkflowEnvironment temporal =
            TestWorkflowEnvironment.newInstance(TestEnvironmentOptions.newBuilder()
                    .setWorkflowClientOptions(WorkflowClientOptions.newBuilder()
                            .setDataConverter(Payloads.CONVERTER)
                            .build())
                    .build());
    private final EntityClient entities = new EntityClient(temporal.getWorkflowClient());
    private final VolumeWorkflow volume = entities.running(VolumeWorkflow.class, VOLUME);
    private final NodeWorkflow node = entities.running(NodeWorkflow.class, WorkflowIds.node(CLUSTER, N1));
    private final List<Instant> unpublishes = new CopyOnWriteArrayList<>();
    private final Set<String> runs = ConcurrentHashMap.newKeySet();
    private volatile boolean pluginAway;

    @BeforeEach
    void registerAVolumeAndANode() {
        List.of(Attributes.CLUSTER, Attributes.PLUGIN, Attributes.STATE)
                .forEach(key ->
                        temporal.registerSearchAttribute(key.getName(), IndexedValueType.INDEXED_VALUE_TYPE_KEYWORD));
        Worker cluster = temporal.newWorker(TaskQueues.cluster(CLUSTER));
        Workflows.register(cluster, finished -> {});
        DynamicActivity calls = input -> answer();
        List.of(cluster, temporal.newWorker(TaskQueues.nodePlugin(CLUSTER, N1, PLUGIN)))
                .forEach(worker -> worker.registerActivitiesImplementations(calls));
        temporal.start();

        start(PluginWorkflow.TYPE, WorkflowIds.plugin(CLUSTER, PLUGIN), new PluginState(CLUSTER, PLUGIN));
        start(NodeWorkflow.TYPE, WorkflowIds.node(CLUSTER, N1), new NodeState(CLUSTER, N1));
        reportPluginStart(1);
        VolumeSpec spec = new VolumeSpec(
                PLUGIN,
                new ExternalVolumeId("vol-1"),
                null,
                Map.of(),
                Map.of(),
                Map.of(),
                List.of(),
                MountOptions.NONE,
                Capacity.ANY,
                null,
                TopologyRequest.NONE,
                Credentials.NONE,
                Map.of(),
                null,
                null,
                null,
                null);
        start(
                VolumeWorkflow.TYPE,
                VOLUME,
                Volume.create(
                        new DefineRequest(
                                CLUSTER, DB, "uid", spec, false, false, null, null, NO_CONTROLLER, stamp(), null),
                        now()));
    }

    @AfterEach
    void stop() {
        temporal.close();
    }

    @Test
    void aWeeksOutageBacksOffKeepsHistoriesShortAndEndsWhenThePluginReturns() {
        attach(null);
        pluginAway = true;
        volume.detach(new DetachRequest(PG, null, stamp()));
        temporal.sleep(Duration.ofDays(7));

        assertThat(unpublishes).as("one round every five minutes").hasSizeBetween(2000, 2040);
        assertThat(runs)
                .hasSizeGreaterThan(10)
                .allSatisfy(run -> assertThat(history(run)).hasSizeLessThan(550));
        assertThat(lastEntry().error().code())
                .as("the timeline crosses into each new run")
                .isEqualTo(Code.UNAVAILABLE);

        pluginAway = false;
        Instant returned = now();
        reportPluginStart(2);
        await().until(() -> lastEntry().what().endsWith("is detached"));
        assertThat(unpublishes.get(unpublishes.size() - 1))
                .as("it did not wait for its timer")
                .isBefore(returned.plusSeconds(60));
    }

    @Test
    void anAttachedVolumeComesToRestInARunWithNoCommandsAndThenWritesNothing() {
        attach(null);
        temporal.sleep(UNTIL_AT_REST);
        List<HistoryEvent> resting = history(null);
        assertThat(resting)
                .extracting(event -> event.getEventType().name())
                .allMatch(type -> type.matches("EVENT_TYPE_WORKFLOW_(EXECUTION_STARTED|TASK_.*)"));
        temporal.sleep(Duration.ofDays(365));
        assertThat(history(null)).isEqualTo(resting);

        volume.detach(new DetachRequest(PG, null, stamp()));
        await().until(() -> lastEntry().what().endsWith("is detached"));
        assertThat(unpublishes).hasSize(1);
    }

    @Test
    void renewalsStayOutOfTheVolumesHistoryAndTheirEndDetachesIt() {
        OwnerName job = new OwnerName("job");
        start(OwnerWorkflow.TYPE, WorkflowIds.owner(CLUSTER, job), new OwnerState(CLUSTER, job));
        OwnerWorkflow owner = entities.running(OwnerWorkflow.class, WorkflowIds.owner(CLUSTER, job));
        owner.claim(new OwnerClaim("uid-1", DB, PG, N1), stamp());
        attach(job);
        owner.renew(Duration.ofHours(3), stamp());
        temporal.sleep(UNTIL_AT_REST);
        List<HistoryEvent> resting = history(null);
        for (int renewal = 0; renewal < 20; renewal++) {
            owner.renew(Duration.ofHours(1), stamp());
            temporal.sleep(Duration.ofMinutes(50));
        }
        assertThat(history(null)).isEqualTo(resting);

        temporal.sleep(Duration.ofMinutes(11));
        await().until(() -> lastEntry().what().endsWith("is detached"));
        assertThat(volume.timeline()).extracting(TimelineEntry::by).contains("the end of the lease of job");
    }

    private Reply answer() {
        StepKind kind = StepKind.ofActivityType(
                        Activity.getExecutionContext().getInfo().getActivityType())
                .orElseThrow();
        if (kind == StepKind.FIND_CLAIMS) {
            return new FoundClaims(List.of());
        }
        runs.add(Activity.getExecutionContext().getInfo().getWorkflowRunId());
        if (kind == StepKind.UNPUBLISH) {
            unpublishes.add(now());
        }
        if (pluginAway) {
            CallError error = new CallError(kind.callName(0), Code.UNAVAILABLE, "no socket", now());
            throw StepReports.toFailure(
                    new StepFailure(StepFailure.Cause.PLUGIN_AWAY, error, 1, 0, 0, false, false, null),
                    "volume db",
                    true);
        }
        return kind == StepKind.PUBLISH
                ? new Reply.Mounted("/target", null, null)
                : kind == StepKind.RESERVE_ID ? Reply.Verdict.YES : new Reply.Done();
    }

    private void attach(OwnerName owner) {
        NodeInfo info = new NodeInfo(
                N1, 1, NodeInfo.Standing.OPEN, "/data", "boot", Instant.EPOCH, plugin(1), true, List.of(), null, null);
        volume.attach(
                new AttachRequest(
                        PG,
                        "uid-1",
                        new AttachmentOptions(N1, null, owner, false, null, null, null),
                        PLUGIN,
                        info,
                        NO_CONTROLLER,
                        stamp()),
                false);
        await().until(() -> lastEntry().what().endsWith("is attached"));
    }

    private void reportPluginStart(long start) {
        node.report(new NodeReport(
                "worker", "/data", "boot", Instant.EPOCH, Map.of(PLUGIN, plugin(start)), true, List.of()));
    }

    private static NodePlugin plugin(long start) {
        return new NodePlugin(
                new PluginHealth(true, null, new Fingerprint("disk.example", "1", Set.of(), Set.of()), start),
                false,
                null);
    }

    private void start(String type, String workflowId, Entity state) {
        entities.start(type, workflowId, state, null);
    }

    private TimelineEntry lastEntry() {
        List<TimelineEntry> timeline = volume.timeline();
        return timeline.get(timeline.size() - 1);
    }

    private List<HistoryEvent> history(String runId) {
        return temporal.getWorkflowClient().fetchHistory(VOLUME, runId).getEvents();
    }

    private Stamp stamp() {
        return new Stamp("test", now());
    }

    private Instant now() {
        return Instant.ofEpochMilli(temporal.currentTimeMillis());
    }
}
