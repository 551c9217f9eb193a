package berth.worker;

import berth.activities.plugin.PluginConnection;
import berth.model.id.ClusterId;
import berth.model.id.PluginName;
import berth.temporal.EntityClient;
import berth.temporal.Liveness;
import berth.temporal.TemporalCalls;
import berth.workflows.cluster.ClusterWorkflow;
import berth.workflows.cluster.rules.ClusterState;
import berth.workflows.gc.AuditWorkflow;
import berth.workflows.info.ClusterSettings;
import berth.workflows.info.PluginHealth;
import berth.workflows.message.NodeClaim;
import berth.workflows.message.WorkflowIds;
import berth.workflows.plugin.PluginWorkflow;
import berth.workflows.plugin.rules.PluginState;
import berth.workflows.protocol.Payloads;
import berth.workflows.volume.VolumeWorkflow;
import io.grpc.Status;
import io.temporal.api.enums.v1.ScheduleOverlapPolicy;
import io.temporal.client.schedules.Schedule;
import io.temporal.client.schedules.ScheduleActionStartWorkflow;
import io.temporal.client.schedules.ScheduleAlreadyRunningException;
import io.temporal.client.schedules.ScheduleClient;
import io.temporal.client.schedules.ScheduleClientOptions;
import io.temporal.client.schedules.ScheduleException;
import io.temporal.client.schedules.ScheduleIntervalSpec;
import io.temporal.client.schedules.ScheduleOptions;
import io.temporal.client.schedules.SchedulePolicy;
import io.temporal.client.schedules.ScheduleSpec;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sets a cluster up in Temporal, and signals each plugin's workflow when its controller's health changes. */
final class ClusterReporter implements Reporter {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterReporter.class);
    private static final Duration AUDIT_INTERVAL = Duration.ofMinutes(10);

    private final ClusterId cluster;
    private final ClusterSettings settings;
    private final EntityClient entities;
    private final String identity;
    private final List<PluginConnection> controllers;
    private final Runnable startPolling;
    private final Map<PluginName, PluginHealth> reported = new HashMap<>();
    private boolean configured;
    private boolean scheduled;

    ClusterReporter(
            ClusterWorker.Settings settings,
            EntityClient entities,
            String identity,
            List<PluginConnection> controllers,
            Runnable startPolling) {
        this.cluster = settings.cluster();
        this.settings = new ClusterSettings(
                settings.rpcTimeout(),
                Instant.now().truncatedTo(ChronoUnit.MILLIS),
                !settings.fenceCommand().isEmpty());
        this.entities = entities;
        this.identity = identity;
        this.controllers = controllers;
        this.startPolling = startPolling;
    }

    @Override
    public void register(boolean afterAbsence) {
        ClusterState fresh = new ClusterState(cluster);
        fresh.configure(settings);
        entities.ensureRunning(ClusterWorkflow.TYPE, WorkflowIds.cluster(cluster), ClusterState.class, fresh, null);
        Reporter.ensurePluginWorkflows(entities, cluster, controllers).stream()
                .filter(plugin -> !plugin.controllerHealth().containsKey(identity))
                .forEach(plugin -> reported.remove(plugin.name()));
        startPolling.run();
        if (!configured) {
            configure();
            configured = true;
            LOG.info("Cluster {} is taking requests.", cluster);
        }
        if (afterAbsence) {
            reported.clear();
        }
    }

    @Override
    public void report() {
        for (PluginConnection plugin : controllers) {
            PluginHealth health = plugin.health().unlessLike(reported.get(plugin.name()));
            if (!health.equals(reported.get(plugin.name()))) {
                TemporalCalls.run(
                        () -> entities.running(PluginWorkflow.class, WorkflowIds.plugin(cluster, plugin.name()))
                                .controllerReported(new PluginState.ControllerReport(identity, health)));
                reported.put(plugin.name(), health);
            }
        }
        // Last, since nothing waits for it.
        if (!scheduled) {
            scheduled = scheduleAudit();
        }
    }

    /** Volumes get the settings with each request. A drain or a reboot is no request, so attached ones are signalled. */
    private void configure() {
        ClusterSettings stored = entities.settings(cluster);
        if (stored.rpcTimeout().equals(settings.rpcTimeout()) && stored.fenceCommand() == settings.fenceCommand()) {
            return;
        }
        entities.nodes(cluster).stream()
                .flatMap(node -> node.claims().stream())
                .map(NodeClaim::volume)
                .distinct()
                .forEach(volume -> TemporalCalls.ifRunning(
                        () -> entities.running(VolumeWorkflow.class, WorkflowIds.volume(cluster, volume))
                                .settingsChanged(settings)));
        TemporalCalls.run(() -> entities.running(ClusterWorkflow.class, WorkflowIds.cluster(cluster))
                .configure(settings));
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
        ScheduleClient client = ScheduleClient.newInstance(
                entities.client().getWorkflowServiceStubs(),
                ScheduleClientOptions.newBuilder()
                        .setNamespace(entities.client().getOptions().getNamespace())
                        .setDataConverter(Payloads.CONVERTER)
                        .build());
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
