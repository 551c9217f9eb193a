package berth.worker;

import berth.activities.plugin.PluginConnection;
import berth.model.id.ClusterId;
import berth.model.text.Durations;
import berth.temporal.EntityClient;
import berth.temporal.Freezes;
import berth.temporal.Liveness;
import berth.temporal.TemporalCalls;
import berth.temporal.TemporalSchedules;
import berth.workflows.cluster.ClusterWorkflow;
import berth.workflows.cluster.rules.ClusterState;
import berth.workflows.freeze.rules.FreezeState;
import berth.workflows.gc.AuditWorkflow;
import berth.workflows.info.ClusterSettings;
import berth.workflows.message.NodeClaim;
import berth.workflows.message.Stamp;
import berth.workflows.message.WorkflowIds;
import berth.workflows.node.NodeWorkflow;
import berth.workflows.node.rules.NodeState;
import berth.workflows.volume.VolumeWorkflow;
import io.grpc.Status;
import io.temporal.api.enums.v1.ScheduleOverlapPolicy;
import io.temporal.client.schedules.Schedule;
import io.temporal.client.schedules.ScheduleActionStartWorkflow;
import io.temporal.client.schedules.ScheduleAlreadyRunningException;
import io.temporal.client.schedules.ScheduleClient;
import io.temporal.client.schedules.ScheduleException;
import io.temporal.client.schedules.ScheduleIntervalSpec;
import io.temporal.client.schedules.ScheduleOptions;
import io.temporal.client.schedules.SchedulePolicy;
import io.temporal.client.schedules.ScheduleSpec;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sets a cluster up in Temporal, and signals each plugin's workflow when its controller's health changes. */
final class ClusterReporter implements Reporter {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterReporter.class);
    private static final Duration AUDIT_INTERVAL = Duration.ofMinutes(10);

    /** By then every request has expired that an API let through before it saw the freeze. */
    private static final Duration AFTER_FREEZE = Freezes.NOTICE.plus(Stamp.LIFETIME);

    private final ClusterId cluster;
    private final ClusterSettings settings;
    private final EntityClient entities;
    private final PluginReporter plugins;
    private final Collection<PluginConnection> controllers;
    private final Runnable startPolling;

    private boolean mustFreeze;
    private Instant pollFrom = Instant.MIN;
    private boolean polling;
    private boolean configured;
    private boolean scheduled;

    /** {@code controllers} is a live view. */
    ClusterReporter(
            ClusterWorker.Settings settings,
            EntityClient entities,
            String identity,
            Collection<PluginConnection> controllers,
            Runnable startPolling) {
        this.cluster = settings.cluster();
        this.settings = new ClusterSettings(
                settings.rpcTimeout(),
                Instant.now().truncatedTo(ChronoUnit.MILLIS),
                !settings.fenceCommand().isEmpty());
        this.mustFreeze = settings.afterRestore();
        this.entities = entities;
        this.plugins = new PluginReporter(cluster, entities, identity);
        this.controllers = controllers;
        this.startPolling = startPolling;
    }

    @Override
    public void register(boolean afterAbsence) {
        if (mustFreeze) {
            freeze();
        }
        ClusterState fresh = ClusterState.starting(cluster, Instant.now(), settings);
        ClusterState stored = entities.ensureRunning(
                ClusterWorkflow.TYPE, WorkflowIds.cluster(cluster), ClusterState.class, fresh, null);
        // Older records may have older settings, and no Schedule.
        configured &= !stored.settings().since().isBefore(settings.since()) || !afterAbsence;
        scheduled &= !afterAbsence && !stored.equals(fresh);
        controllers.forEach(controller -> plugins.ensureRunning(controller.name()));
        pollIfDue();
        if (!configured) {
            configure();
            configured = true;
        }
        if (afterAbsence) {
            plugins.reportAllAgain();
        }
    }

    @Override
    public Duration recheck() {
        return Liveness.INTERVAL.multipliedBy(3);
    }

    @Override
    public void report() {
        pollIfDue();
        controllers.forEach(plugins::report);
        // Last, since nothing waits for it.
        if (!scheduled) {
            scheduled = scheduleAudit();
        }
    }

    private void freeze() {
        boolean empty =
                entities.read(WorkflowIds.cluster(cluster), ClusterState.class).isEmpty();
        entities.freezes()
                .freezeAnew(
                        cluster,
                        empty ? FreezeState.Cause.LOST_RECORDS : FreezeState.Cause.OLDER_RECORDS,
                        "A cluster worker was started with --after-restore"
                                + (empty ? ", and found no records." : "."));
        mustFreeze = false;
        pollFrom = Instant.now().plus(AFTER_FREEZE);
        LOG.warn("Cluster {} is frozen. Requests are taken again in {}.", cluster, Durations.format(AFTER_FREEZE));
    }

    private void pollIfDue() {
        if (!polling && !Instant.now().isBefore(pollFrom)) {
            startPolling.run();
            polling = true;
            LOG.info("Cluster {} is taking requests.", cluster);
        }
    }

    /** Volumes get the settings with each request. A drain or a reboot is no request, so attached ones are signalled. */
    private void configure() {
        ClusterSettings stored = entities.settings(cluster);
        if (stored.rpcTimeout().equals(settings.rpcTimeout()) && stored.fenceCommand() == settings.fenceCommand()) {
            return;
        }
        List<NodeState> nodes = entities.nodes(cluster);
        nodes.stream()
                .flatMap(node -> node.claims().stream())
                .map(NodeClaim::volume)
                .distinct()
                .forEach(volume -> TemporalCalls.ifRunning(
                        () -> entities.running(VolumeWorkflow.class, WorkflowIds.volume(cluster, volume))
                                .settingsChanged(settings)));
        TemporalCalls.run(() -> entities.running(ClusterWorkflow.class, WorkflowIds.cluster(cluster))
                .configure(settings));
        // For claims that the list lacks. Last, so that no node keeps settings that the cluster never got.
        nodes.forEach(node -> TemporalCalls.ifRunning(
                () -> entities.running(NodeWorkflow.class, WorkflowIds.node(cluster, node.name()))
                        .clusterConfigured(settings)));
    }

    private boolean scheduleAudit() {
        String id = WorkflowIds.auditSchedule(cluster);
        Schedule schedule = Schedule.newBuilder()
                .setAction(ScheduleActionStartWorkflow.newBuilder()
                        .setWorkflowType(AuditWorkflow.Turn.class)
                        .setArguments(new AuditWorkflow.Request(cluster, false, false))
                        .setOptions(EntityClient.options(cluster, id, null).build())
                        .build())
                // The offset puts the first audit a whole interval away, and keeps clusters from auditing at once.
                .setSpec(ScheduleSpec.newBuilder()
                        .setIntervals(List.of(new ScheduleIntervalSpec(
                                AUDIT_INTERVAL,
                                Duration.ofSeconds(
                                        (settings.since().getEpochSecond() - 1) % AUDIT_INTERVAL.toSeconds()))))
                        .build())
                .setPolicy(SchedulePolicy.newBuilder()
                        .setOverlap(ScheduleOverlapPolicy.SCHEDULE_OVERLAP_POLICY_SKIP)
                        .setCatchupWindow(AUDIT_INTERVAL)
                        .build())
                .build();
        ScheduleClient client = TemporalSchedules.clientOf(entities);
        return TemporalCalls.within(Liveness.INTERVAL, () -> {
            try {
                client.createSchedule(id, schedule, ScheduleOptions.newBuilder().build());
                return true;
            } catch (ScheduleAlreadyRunningException existing) {
                return true;
            } catch (ScheduleException e) {
                LOG.warn(
                        "The audit's Schedule is not set up yet: {}",
                        Status.fromThrowable(e).getDescription());
                return false;
            }
        });
    }
}
