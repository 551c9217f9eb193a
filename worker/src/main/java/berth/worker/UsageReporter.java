package berth.worker;

import static java.util.Objects.requireNonNull;

import berth.activities.node.NodeHost;
import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.VolumeId;
import berth.model.report.UsageReading;
import berth.temporal.EntityClient;
import berth.temporal.StoredEntity;
import berth.temporal.TemporalCalls;
import berth.temporal.UsageBoard;
import berth.workflows.message.WorkflowIds;
import berth.workflows.volume.VolumeWorkflow;
import berth.workflows.volume.state.VolumeState;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Passes a node's readings on: to Prometheus, to the API, and to a volume whose {@code autoGrow} must act. */
final class UsageReporter {
    /** A volume that was far from its threshold is read again after so many readings, since its policy may change. */
    private static final int READINGS_PER_READ = 5;

    private final ClusterId cluster;
    private final NodeId node;
    private final EntityClient entities;
    private final NodeHost host;
    private final UsageGauges gauges;
    private final Map<VolumeId, Judged> judged = new HashMap<>();
    private List<UsageReading> posted = List.of();
    private Instant postedAt = Instant.MIN;

    /** The last reading that was looked at, by the volume's state as it was {@code readings} ago. */
    private record Judged(Instant at, @Nullable VolumeState state, int readings) {}

    UsageReporter(ClusterId cluster, NodeId node, EntityClient entities, NodeHost host, MeterRegistry registry) {
        this.cluster = cluster;
        this.node = node;
        this.entities = entities;
        this.host = host;
        this.gauges = new UsageGauges(registry, Tags.of("cluster", cluster.value(), "node", node.value()));
    }

    /** Throws a Refusal while Temporal is away, once the metrics are up to date. */
    void report() {
        List<UsageReading> readings = host.usage().readings();
        gauges.show(readings, host.watch().abnormal());
        if (!readings.equals(posted)
                || (!readings.isEmpty() && postedAt.plus(UsageBoard.RESEND).isBefore(Instant.now()))) {
            UsageBoard.post(entities.client(), cluster, node, readings);
            posted = readings;
            postedAt = Instant.now();
        }
        judged.keySet().retainAll(readings.stream().map(UsageReading::volume).collect(Collectors.toSet()));
        readings.forEach(reading -> judged.put(reading.volume(), judge(reading, judged.get(reading.volume()))));
    }

    private Judged judge(UsageReading reading, @Nullable Judged last) {
        if (last != null && last.at.equals(reading.at())) {
            return last;
        }
        if (last != null && last.readings < READINGS_PER_READ && !mayBeNews(last.state, reading)) {
            return new Judged(reading.at(), last.state, last.readings + 1);
        }
        String workflowId = WorkflowIds.volume(cluster, reading.volume());
        VolumeState state = entities.living(workflowId, VolumeState.class)
                .map(StoredEntity::state)
                .filter(found -> found.spec().autoGrow() != null)
                .orElse(null);
        if (state != null && state.autoGrowth().isNews(state.storage(), reading.bytes())) {
            TemporalCalls.ifRunning(
                    () -> entities.running(VolumeWorkflow.class, workflowId).usageRead(reading));
        }
        return new Judged(reading.at(), state, 0);
    }

    private static boolean mayBeNews(@Nullable VolumeState state, UsageReading reading) {
        return state != null
                && (reading.bytes().percentUsed()
                                >= requireNonNull(state.spec().autoGrow()).whenUsed()
                        || state.autoGrowth().isNews(state.storage(), reading.bytes()));
    }
}
