package berth.temporal;

import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.VolumeId;
import berth.model.report.UsageReading;
import berth.workflows.protocol.Payloads;
import berth.workflows.step.TaskQueues;
import com.fasterxml.jackson.core.JsonProcessingException;
import io.temporal.api.worker.v1.WorkerHeartbeat;
import io.temporal.client.WorkflowClient;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;

/**
 * Carries nodes' readings to the API in worker heartbeats, the one channel of Temporal's that writes no history. Each
 * node sends them as the version of a plugin, on a task queue that nobody polls.
 */
public final class UsageBoard {
    /** Temporal forgets a worker that is silent for five minutes. */
    public static final Duration RESEND = Duration.ofSeconds(30);

    /** Keeps a heartbeat far below gRPC's 4 MB. */
    public static final int MOST_READINGS = 2000;

    private static final String PLUGIN = "berth-usage";
    private static final int NODES_PER_PAGE = 100;

    private UsageBoard() {}

    public static void post(WorkflowClient client, ClusterId cluster, NodeId node, List<UsageReading> readings) {
        String queue = TaskQueues.usage(cluster, node);
        WorkerHeartbeat.Builder beat = Liveness.heartbeat(queue, node.value());
        beat.addPluginsBuilder()
                .setName(PLUGIN)
                .setVersion(Payloads.JSON
                        .valueToTree(readings.stream().limit(MOST_READINGS).toList())
                        .toString());
        Liveness.send(client, node.value(), List.of(beat.build()));
    }

    /** The newest of each volume, from the nodes that have posted lately. */
    public static Map<VolumeId, UsageReading> read(WorkflowClient client, ClusterId cluster) {
        Map<VolumeId, UsageReading> readings = new HashMap<>();
        String query = "TaskQueue STARTS_WITH '%s' AND HeartbeatTime >= '%s'"
                .formatted(TaskQueues.usage(cluster), Instant.now().minus(RESEND.multipliedBy(3)));
        Liveness.forEachPage(
                client,
                query,
                NODES_PER_PAGE,
                page -> page.getWorkersList().stream()
                        .flatMap(worker -> worker.getPluginsList().stream())
                        .filter(plugin -> plugin.getName().equals(PLUGIN))
                        .flatMap(plugin -> parse(plugin.getVersion()).stream())
                        .forEach(reading -> readings.merge(
                                reading.volume(),
                                reading,
                                BinaryOperator.maxBy(Comparator.comparing(UsageReading::at)))));
        return readings;
    }

    private static List<UsageReading> parse(String json) {
        try {
            return Payloads.JSON.readerForListOf(UsageReading.class).readValue(json);
        } catch (JsonProcessingException ofAnotherVersion) {
            return List.of();
        }
    }
}
