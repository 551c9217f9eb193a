package berth.temporal;

import berth.model.id.ClusterId;
import berth.workflows.step.TaskQueues;
import com.google.protobuf.ByteString;
import com.google.protobuf.Timestamp;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.enums.v1.WorkerStatus;
import io.temporal.api.worker.v1.WorkerHeartbeat;
import io.temporal.api.worker.v1.WorkerInfo;
import io.temporal.api.workflowservice.v1.ListWorkersRequest;
import io.temporal.api.workflowservice.v1.ListWorkersResponse;
import io.temporal.api.workflowservice.v1.RecordWorkerHeartbeatRequest;
import io.temporal.client.WorkflowClient;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Which workers are alive, from Temporal's worker heartbeats, which write no history. It is advisory: only a ping
 * decides a fence. Workers send these themselves, because a heartbeat that fails is also how they learn of an absence.
 */
public final class Liveness {
    public static final Duration INTERVAL = Duration.ofSeconds(3);
    public static final Duration SILENCE = Duration.ofSeconds(15);

    private static final Set<Status.Code> UNSUPPORTED =
            EnumSet.of(Status.Code.UNIMPLEMENTED, Status.Code.PERMISSION_DENIED);

    /** Task queue, then identity. Absent where the server keeps no heartbeats, and everyone counts as alive. */
    private final @Nullable Map<String, Map<String, Instant>> beats;

    private Liveness(@Nullable Map<String, Map<String, Instant>> beats) {
        this.beats = beats;
    }

    /** Returns once Temporal has answered. */
    public static void beat(WorkflowClient client, String identity, List<String> queues) {
        Instant now = Instant.now();
        RecordWorkerHeartbeatRequest.Builder request = RecordWorkerHeartbeatRequest.newBuilder()
                .setNamespace(client.getOptions().getNamespace())
                .setIdentity(identity);
        queues.forEach(queue -> request.addWorkerHeartbeat(WorkerHeartbeat.newBuilder()
                .setWorkerInstanceKey(queue + "@" + identity)
                .setWorkerIdentity(identity)
                .setTaskQueue(queue)
                .setSdkName("temporal-java")
                .setStatus(WorkerStatus.WORKER_STATUS_RUNNING)
                .setHeartbeatTime(
                        Timestamp.newBuilder().setSeconds(now.getEpochSecond()).setNanos(now.getNano()))));
        TemporalCalls.within(
                INTERVAL,
                () -> ifSupported(
                        () -> client.getWorkflowServiceStubs().blockingStub().recordWorkerHeartbeat(request.build())));
    }

    @SuppressWarnings("deprecation") // The list that replaces workers_info has no heartbeat time.
    public static Liveness of(WorkflowClient client, ClusterId cluster) {
        ListWorkersRequest.Builder request = ListWorkersRequest.newBuilder()
                .setNamespace(client.getOptions().getNamespace())
                .setQuery("TaskQueue STARTS_WITH '" + TaskQueues.cluster(cluster) + "/'");
        Map<String, Map<String, Instant>> beats = new HashMap<>();
        do {
            Optional<ListWorkersResponse> page = TemporalCalls.call(() -> ifSupported(
                    () -> client.getWorkflowServiceStubs().blockingStub().listWorkers(request.build())));
            if (page.isEmpty()) {
                return new Liveness(null);
            }
            page.get().getWorkersInfoList().stream()
                    .map(WorkerInfo::getWorkerHeartbeat)
                    .forEach(beat -> beats.computeIfAbsent(beat.getTaskQueue(), queue -> new HashMap<>())
                            .put(beat.getWorkerIdentity(), Descriptions.instant(beat.getHeartbeatTime())));
            request.setNextPageToken(page.get().getNextPageToken());
        } while (!request.getNextPageToken().equals(ByteString.EMPTY));
        return new Liveness(beats);
    }

    public boolean alive(String queue) {
        return beats == null
                || beats.getOrDefault(queue, Map.of()).keySet().stream().anyMatch(identity -> alive(queue, identity));
    }

    public boolean alive(String queue, String identity) {
        return beats == null
                || lastBeat(queue, identity)
                        .filter(at -> at.plus(SILENCE).isAfter(Instant.now()))
                        .isPresent();
    }

    /** By each worker's identity. */
    public Map<String, Instant> lastBeats(String queue) {
        return beats == null ? Map.of() : beats.getOrDefault(queue, Map.of());
    }

    private Optional<Instant> lastBeat(String queue, String identity) {
        return Optional.ofNullable(beats).map(all -> all.get(queue)).map(workers -> workers.get(identity));
    }

    private static <R> Optional<R> ifSupported(Supplier<R> call) {
        try {
            return Optional.of(call.get());
        } catch (StatusRuntimeException e) {
            if (UNSUPPORTED.contains(e.getStatus().getCode())) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
