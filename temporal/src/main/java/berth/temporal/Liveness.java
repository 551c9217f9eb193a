package berth.temporal;

import berth.model.id.ClusterId;
import berth.workflows.step.TaskQueues;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.protobuf.Timestamp;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.enums.v1.WorkerStatus;
import io.temporal.api.worker.v1.WorkerHeartbeat;
import io.temporal.api.worker.v1.WorkerInfo;
import io.temporal.api.workflowservice.v1.DescribeWorkerRequest;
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
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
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

    /** For a server that keeps no heartbeats. Everyone counts as alive. */
    public static final Liveness UNKNOWN = new Liveness(null);

    /** The identities of the live workers, by task queue. */
    private final @Nullable SetMultimap<String, String> live;

    private Liveness(@Nullable SetMultimap<String, String> live) {
        this.live = live;
    }

    /** Returns once Temporal has answered. */
    public static void beat(WorkflowClient client, String identity, List<String> queues) {
        send(
                client,
                identity,
                queues.stream().map(queue -> heartbeat(queue, identity).build()).toList());
    }

    static WorkerHeartbeat.Builder heartbeat(String queue, String identity) {
        Instant now = Instant.now();
        return WorkerHeartbeat.newBuilder()
                .setWorkerInstanceKey(instanceKey(queue, identity))
                .setWorkerIdentity(identity)
                .setTaskQueue(queue)
                .setSdkName("temporal-java")
                .setStatus(WorkerStatus.WORKER_STATUS_RUNNING)
                .setHeartbeatTime(
                        Timestamp.newBuilder().setSeconds(now.getEpochSecond()).setNanos(now.getNano()));
    }

    static void send(WorkflowClient client, String identity, List<WorkerHeartbeat> beats) {
        RecordWorkerHeartbeatRequest request = RecordWorkerHeartbeatRequest.newBuilder()
                .setNamespace(client.getOptions().getNamespace())
                .setIdentity(identity)
                .addAllWorkerHeartbeat(beats)
                .build();
        TemporalCalls.within(
                INTERVAL,
                () -> ifSupported(
                        () -> client.getWorkflowServiceStubs().blockingStub().recordWorkerHeartbeat(request)));
    }

    /** Those that have been silent for less than that. */
    public static Liveness of(WorkflowClient client, ClusterId cluster, Duration silence) {
        String queue = TaskQueues.cluster(cluster);
        return list(
                client,
                "(TaskQueue = '%s' OR TaskQueue STARTS_WITH '%s/') AND HeartbeatTime >= '%s'"
                        .formatted(queue, queue, Instant.now().minus(silence)));
    }

    /** By the identity of each of a queue's workers, and by its own clock. */
    public static Map<String, Instant> lastBeats(WorkflowClient client, String queue) {
        SetMultimap<String, String> known = list(client, "TaskQueue = '" + queue + "'").live;
        Map<String, Instant> beats = new HashMap<>();
        for (String identity : known == null ? Set.<String>of() : known.get(queue)) {
            DescribeWorkerRequest request = DescribeWorkerRequest.newBuilder()
                    .setNamespace(client.getOptions().getNamespace())
                    .setWorkerInstanceKey(instanceKey(queue, identity))
                    .build();
            TemporalCalls.ifFound(() ->
                            client.getWorkflowServiceStubs().blockingStub().describeWorker(request))
                    .ifPresent(worker -> beats.put(
                            identity,
                            Descriptions.instant(
                                    worker.getWorkerInfo().getWorkerHeartbeat().getHeartbeatTime())));
        }
        return beats;
    }

    public boolean alive(String queue) {
        return live == null || live.containsKey(queue);
    }

    public boolean alive(String queue, String identity) {
        return live == null || live.containsEntry(queue, identity);
    }

    public boolean known() {
        return live != null;
    }

    public boolean sameAs(Liveness other) {
        return Objects.equals(live, other.live);
    }

    private static Liveness list(WorkflowClient client, String query) {
        SetMultimap<String, String> live = HashMultimap.create();
        boolean supported = forEachPage(client, query, 0, page -> {
            page.getWorkersList().forEach(worker -> live.put(worker.getTaskQueue(), worker.getWorkerIdentity()));
            addFromOlderServer(page, live);
        });
        return supported ? new Liveness(live) : UNKNOWN;
    }

    /** False if the server keeps no heartbeats. A {@code pageSize} of 0 leaves that to the server. */
    static boolean forEachPage(
            WorkflowClient client, String query, int pageSize, Consumer<ListWorkersResponse> visitor) {
        ListWorkersRequest.Builder request = ListWorkersRequest.newBuilder()
                .setNamespace(client.getOptions().getNamespace())
                .setQuery(query)
                .setPageSize(pageSize);
        do {
            ListWorkersResponse page = TemporalCalls.call(() -> ifSupported(() ->
                            client.getWorkflowServiceStubs().blockingStub().listWorkers(request.build())))
                    .orElse(null);
            if (page == null) {
                return false;
            }
            visitor.accept(page);
            request.setNextPageToken(page.getNextPageToken());
        } while (!request.getNextPageToken().isEmpty());
        return true;
    }

    @SuppressWarnings("deprecation") // An older server has only this list, and all its nodes would look dead.
    private static void addFromOlderServer(ListWorkersResponse page, SetMultimap<String, String> live) {
        page.getWorkersInfoList().stream()
                .map(WorkerInfo::getWorkerHeartbeat)
                .forEach(beat -> live.put(beat.getTaskQueue(), beat.getWorkerIdentity()));
    }

    private static String instanceKey(String queue, String identity) {
        return queue + "@" + identity;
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
