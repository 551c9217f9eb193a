package berth.temporal;

import static org.assertj.core.api.Assertions.assertThat;

import berth.model.id.ClusterId;
import berth.model.id.PluginName;
import berth.model.id.ScheduleName;
import berth.model.id.SnapshotName;
import berth.model.id.VolumeId;
import berth.model.spec.ScheduleSpec;
import berth.workflows.Workflows;
import berth.workflows.activity.ScheduleActivities;
import berth.workflows.entity.Phase;
import berth.workflows.message.Stamp;
import berth.workflows.message.WorkflowIds;
import berth.workflows.progress.Progress;
import berth.workflows.protocol.Attributes;
import berth.workflows.protocol.Payloads;
import berth.workflows.schedule.ScheduleWorkflow;
import berth.workflows.schedule.rules.ScheduleState;
import berth.workflows.snapshot.rules.KeepRule;
import berth.workflows.snapshot.rules.SnapshotView;
import berth.workflows.step.Reply;
import berth.workflows.step.TaskQueues;
import io.temporal.activity.Activity;
import io.temporal.api.enums.v1.IndexedValueType;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.testing.TestEnvironmentOptions;
import io.temporal.testing.TestWorkflowEnvironment;
import io.temporal.worker.Worker;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A schedule's real workflow and rule of retention on Temporal's in-memory server. The test fires it, and is its storage. */
class ScheduleYearTest {
    private static final ClusterId CLUSTER = new ClusterId("test");
    private static final ScheduleName NIGHTLY = new ScheduleName("nightly");
    private static final VolumeId DB = new VolumeId("db");
    private static final String ID = WorkflowIds.schedule(CLUSTER, NIGHTLY);
    private static final int KEEP = 7;

    private final TestWorkflowEnvironment temporal =
            TestWorkflowEnvironment.newInstance(TestEnvironmentOptions.newBuilder()
                    .setWorkflowClientOptions(WorkflowClientOptions.newBuilder()
                            .setDataConverter(Payloads.CONVERTER)
                            .build())
                    .build());
    private final Deque<SnapshotView> snapshots = new ConcurrentLinkedDeque<>();
    private final Set<String> runs = ConcurrentHashMap.newKeySet();
    private volatile int day;

    @AfterEach
    void stop() {
        temporal.close();
    }

    @Test
    void aYearOfRunsKeepsExactlyTheNewestAndItsHistoriesShort() {
        Attributes.ALL.forEach(
                key -> temporal.registerSearchAttribute(key.getName(), IndexedValueType.INDEXED_VALUE_TYPE_KEYWORD));
        Worker worker = temporal.newWorker(TaskQueues.cluster(CLUSTER));
        Workflows.register(worker, finished -> {});
        worker.registerActivitiesImplementations(new Storage());
        temporal.start();
        EntityClient entities = new EntityClient(temporal.getWorkflowClient());
        entities.start(ScheduleWorkflow.TYPE, ID, new ScheduleState(CLUSTER, NIGHTLY), null);
        ScheduleWorkflow schedule = entities.running(ScheduleWorkflow.class, ID);
        schedule.define(
                new Stamp("test", Instant.ofEpochMilli(temporal.currentTimeMillis())),
                new ScheduleSpec(Map.of("tier", "db"), Duration.ofDays(1), null, null, KEEP, Map.of()));

        List<String> taken = new ArrayList<>();
        for (int today = 1; today <= 365; today++) {
            day = today;
            schedule.fire();
            temporal.sleep(Duration.ofDays(1));
            if (!storageRefuses()) {
                taken.add(0, "day-" + today);
            }
            assertThat(snapshots)
                    .as("on day %d", today)
                    .extracting(each -> each.name().value())
                    .isEqualTo(taken.stream().limit(KEEP).toList());
        }

        assertThat(runs)
                .hasSizeGreaterThan(10)
                .allSatisfy(run -> assertThat(temporal.getWorkflowClient()
                                .fetchHistory(ID, run)
                                .getEvents())
                        .hasSizeLessThan(550));
    }

    /** For longer than all that is kept. */
    private boolean storageRefuses() {
        return day >= 100 && day < 100 + 2 * KEEP;
    }

    /** A snapshot is ready by the pass after the one that took it. */
    private final class Storage implements ScheduleActivities {
        @Override
        public Reply.Verdict sync(Sync call) {
            return Reply.Verdict.YES;
        }

        @Override
        public Passed pass(Pass call) {
            runs.add(Activity.getExecutionContext().getInfo().getWorkflowRunId());
            if (!snapshots.isEmpty() && snapshots.getFirst().state() == Phase.CREATING) {
                SnapshotView made = snapshots.removeFirst();
                if (!storageRefuses()) {
                    snapshots.addFirst(snapshot(made.name(), Phase.READY, made.askedAt()));
                }
            }
            SnapshotName due = new SnapshotName("day-" + day);
            KeepRule rule = KeepRule.of(List.copyOf(snapshots), call.spec().keep(), call.takes() ? due : null);
            snapshots.removeIf(each -> rule.expired().contains(each.name()));
            if (rule.takes()) {
                snapshots.addFirst(snapshot(due, Phase.CREATING, call.dueAt()));
            }
            return new Passed(List.of(new Newest(DB, rule.newest())), 0, List.of(), rule.takes());
        }

        private SnapshotView snapshot(SnapshotName name, Phase state, Instant at) {
            return new SnapshotView(
                    name, DB, new PluginName("disk"), null, null, state, 0, null, Progress.NONE, NIGHTLY, at, null);
        }
    }
}
