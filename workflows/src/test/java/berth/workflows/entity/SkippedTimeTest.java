package berth.workflows.entity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import berth.core.ClusterSettings;
import berth.core.Stamp;
import berth.core.csi.Capacity;
import berth.core.csi.Code;
import berth.core.csi.Fingerprint;
import berth.core.csi.TopologyWish;
import berth.core.entity.Entity;
import berth.core.id.AttachmentName;
import berth.core.id.ClusterId;
import berth.core.id.ExternalVolumeId;
import berth.core.id.NodeId;
import berth.core.id.OwnerName;
import berth.core.id.PluginName;
import berth.core.id.VolumeId;
import berth.core.node.NodeInfo;
import berth.core.node.NodePlugin;
import berth.core.node.NodeReport;
import berth.core.node.NodeState;
import berth.core.owner.OwnerClaim;
import berth.core.owner.OwnerState;
import berth.core.plugin.ControllerInfo;
import berth.core.plugin.Health;
import berth.core.plugin.PluginState;
import berth.core.plugin.Surroundings;
import berth.core.secret.Credentials;
import berth.core.step.CallError;
import berth.core.step.MountOptions;
import berth.core.step.Queues;
import berth.core.step.Reply;
import berth.core.step.StepFailure;
import berth.core.step.StepKind;
import berth.core.view.TimelineEntry;
import berth.core.volume.AttachRequest;
import berth.core.volume.AttachmentWish;
import berth.core.volume.Definition;
import berth.core.volume.DetachRequest;
import berth.core.volume.Volume;
import berth.core.volume.VolumeSpec;
import berth.workflows.api.Attributes;
import berth.workflows.api.Entities;
import berth.workflows.api.NodeWorkflow;
import berth.workflows.api.OwnerWorkflow;
import berth.workflows.api.Payloads;
import berth.workflows.api.PluginWorkflow;
import berth.workflows.api.Start;
import berth.workflows.api.StepReports;
import berth.workflows.api.VolumeWorkflow;
import berth.workflows.api.WorkflowIds;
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
    private static final Surroundings NO_CONTROLLER = new Surroundings(
            ClusterSettings.DEFAULTS, new ControllerInfo(1, 1, ControllerInfo.Mode.ABSENT, null, false));

    private final TestWorkflowEnvironment temporal =
            TestWorkflowEnvironment.newInstance(TestEnvironmentOptions.newBuilder()
                    .setWorkflowClientOptions(WorkflowClientOptions.newBuilder()
                            .setDataConverter(Payloads.CONVERTER)
                            .build())
                    .build());
    private final Entities entities = new Entities(temporal.getWorkflowClient());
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
        Worker cluster = temporal.newWorker(Queues.cluster(CLUSTER));
        Workflows.register(cluster, finished -> {});
        DynamicActivity calls = input -> answer();
        List.of(cluster, temporal.newWorker(Queues.nodePlugin(CLUSTER, N1, PLUGIN)))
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
                TopologyWish.NONE,
                Credentials.NONE,
                Map.of());
        start(
                VolumeWorkflow.TYPE,
                VOLUME,
                Volume.create(new Definition(CLUSTER, DB, "uid", spec, false, false, NO_CONTROLLER, stamp()), now()));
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
        runs.add(Activity.getExecutionContext().getInfo().getWorkflowRunId());
        if (kind == StepKind.UNPUBLISH) {
            unpublishes.add(now());
        }
        if (pluginAway) {
            CallError error = new CallError(kind.callName(0), Code.UNAVAILABLE, "no socket", now());
            throw StepReports.toFailure(
                    new StepFailure(StepFailure.Cause.PLUGIN_AWAY, error, 1, 0, 0, false, null), "volume db", true);
        }
        return kind == StepKind.PUBLISH
                ? new Reply.Mounted("/target")
                : kind == StepKind.RESERVE_ID ? Reply.Verdict.YES : new Reply.Done();
    }

    private void attach(OwnerName owner) {
        NodeInfo info = new NodeInfo(N1, 1, NodeInfo.Standing.OPEN, "/data", "boot", Instant.EPOCH, plugin(1));
        volume.attach(new AttachRequest(
                PG,
                "uid-1",
                new AttachmentWish(N1, null, owner, false, null, null, null),
                PLUGIN,
                info,
                NO_CONTROLLER,
                stamp()));
        await().until(() -> lastEntry().what().endsWith("is attached"));
    }

    private void reportPluginStart(long start) {
        node.report(new NodeReport("worker", "/data", "boot", Instant.EPOCH, Map.of(PLUGIN, plugin(start))));
    }

    private static NodePlugin plugin(long start) {
        return new NodePlugin(
                new Health(true, null, new Fingerprint("disk.example", "1", Set.of(), Set.of()), start), false, null);
    }

    private void start(String type, String workflowId, Entity state) {
        entities.start(type, workflowId, Start.fresh(state), null);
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
