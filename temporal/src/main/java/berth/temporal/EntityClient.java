package berth.temporal;

import berth.model.id.ClusterId;
import berth.model.id.PluginName;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.workflows.cluster.rules.ClusterState;
import berth.workflows.entity.Entity;
import berth.workflows.entity.EntityState;
import berth.workflows.info.ClusterSettings;
import berth.workflows.message.WorkflowIds;
import berth.workflows.node.NodeWorkflow;
import berth.workflows.node.rules.NodeState;
import berth.workflows.progress.Observation;
import berth.workflows.protocol.Attributes;
import berth.workflows.protocol.Start;
import berth.workflows.step.TaskQueues;
import berth.workflows.volume.VolumeWorkflow;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.protobuf.ByteString;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.enums.v1.WorkflowIdConflictPolicy;
import io.temporal.api.workflow.v1.WorkflowExecutionInfo;
import io.temporal.api.workflowservice.v1.CountWorkflowExecutionsRequest;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionRequest;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionResponse;
import io.temporal.api.workflowservice.v1.GetWorkflowExecutionHistoryReverseRequest;
import io.temporal.api.workflowservice.v1.ListWorkflowExecutionsRequest;
import io.temporal.api.workflowservice.v1.ListWorkflowExecutionsResponse;
import io.temporal.client.UpdateOptions;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowUpdateStage;
import io.temporal.common.SearchAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads and addresses berth's workflows from outside. Reads need no worker. Failures are those of {@link TemporalCalls}. */
public final class EntityClient {
    /** A killed worker's task moves on after this long, and a busy worker needs nearly as much. */
    private static final Duration WORKFLOW_TASK_TIMEOUT = Duration.ofSeconds(4);

    private static final int SCAN_PAGE = 500;
    private static final int RECENT_EVENTS = 50;

    /** Temporal sets this search attribute once a workflow's task has failed several times in a row. */
    private static final String FAILING_TASKS = "TemporalReportedProblems";

    private final WorkflowClient client;
    private final Freezes freezes = new Freezes(this);
    /** Making a stub reflects over its whole interface, which would cost each request a millisecond. */
    private final Cache<String, Object> stubs =
            CacheBuilder.newBuilder().maximumSize(256).build();

    public EntityClient(WorkflowClient client) {
        this.client = client;
    }

    /** The latest run. It shows every request that a worker has processed. */
    public <T> Optional<StoredEntity<T>> read(String workflowId, Class<T> type) {
        DescribeWorkflowExecutionRequest request = DescribeWorkflowExecutionRequest.newBuilder()
                .setNamespace(client.getOptions().getNamespace())
                .setExecution(WorkflowExecution.newBuilder().setWorkflowId(workflowId))
                .build();
        return TemporalCalls.ifFound(
                        () -> client.getWorkflowServiceStubs().blockingStub().describeWorkflowExecution(request))
                .flatMap(described -> Descriptions.of(described, type, taskFailure(described)));
    }

    public <T> Optional<StoredEntity<T>> living(String workflowId, Class<T> type) {
        return read(workflowId, type).filter(StoredEntity::living);
    }

    public ClusterSettings settings(ClusterId cluster) {
        return living(WorkflowIds.cluster(cluster), ClusterState.class)
                .map(found -> found.state().settings())
                .orElse(ClusterSettings.DEFAULTS);
    }

    /** From the visibility store, which may lag. Terminated runs that a later one has replaced are left out. */
    public <T> Page<StoredEntity<T>> list(String query, Class<T> type, int limit, @Nullable String after) {
        Observation seen = Observation.at(Instant.now());
        Set<String> listed = new HashSet<>();
        return runs(query, limit, after)
                .map(page -> page.stream()
                        .flatMap(info -> (info.getSearchAttributes().containsIndexedFields(FAILING_TASKS)
                                        ? read(info.getExecution().getWorkflowId(), type)
                                        : Descriptions.of(info, type, seen))
                                .stream())
                        .filter(each -> !each.terminated() || isLatest(each, type))
                        .filter(each -> listed.add(each.workflowId()))
                        .toList());
    }

    Page<WorkflowExecutionInfo> runs(String query, int limit, @Nullable String after) {
        ListWorkflowExecutionsRequest request = ListWorkflowExecutionsRequest.newBuilder()
                .setNamespace(client.getOptions().getNamespace())
                .setQuery(query)
                .setPageSize(limit)
                .setNextPageToken(after == null ? ByteString.EMPTY : token(after))
                .build();
        ListWorkflowExecutionsResponse page = TemporalCalls.call(() -> {
            try {
                return client.getWorkflowServiceStubs().blockingStub().listWorkflowExecutions(request);
            } catch (StatusRuntimeException e) {
                throw after != null && isBadToken(e) ? badToken() : e;
            }
        });
        return new Page<>(
                page.getExecutionsList(),
                page.getNextPageToken().isEmpty()
                        ? null
                        : Base64.getUrlEncoder()
                                .withoutPadding()
                                .encodeToString(page.getNextPageToken().toByteArray()));
    }

    /** Visits all that match, a page at a time. */
    public <T> void scan(String query, Class<T> type, Consumer<StoredEntity<T>> visitor) {
        String after = null;
        do {
            Page<StoredEntity<T>> page = list(query, type, SCAN_PAGE, after);
            page.items().forEach(visitor);
            after = page.next();
        } while (after != null);
    }

    public <T> List<StoredEntity<T>> all(String query, Class<T> type) {
        List<StoredEntity<T>> all = new ArrayList<>();
        scan(query, type, all::add);
        return all;
    }

    /** With the lag of a list. */
    public List<NodeState> nodes(ClusterId cluster) {
        return all(Attributes.living(NodeWorkflow.TYPE, cluster), NodeState.class).stream()
                .map(StoredEntity::state)
                .toList();
    }

    /** A stub for a workflow that is running. */
    public <W> W running(Class<W> type, String workflowId) {
        return type.cast(stubs.asMap().computeIfAbsent(workflowId, id -> client.newWorkflowStub(type, id)));
    }

    /** A stub that starts the workflow unless it is running. */
    public <W> W starting(Class<W> type, ClusterId cluster, String workflowId, @Nullable PluginName plugin) {
        return client.newWorkflowStub(
                type,
                options(cluster, workflowId, plugin)
                        .setWorkflowIdConflictPolicy(WorkflowIdConflictPolicy.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING)
                        .build());
    }

    /** Starts an entity's workflow unless it is running. A terminated one goes on from its memo, never from nothing. Returns the state that it has or starts with. */
    public <T extends EntityState & Entity> T ensureRunning(
            String type, String workflowId, Class<T> stateType, T fresh, @Nullable PluginName plugin) {
        Optional<StoredEntity<T>> found = living(workflowId, stateType);
        found.ifPresentOrElse(
                stored -> reviveIfTerminated(type, stored, plugin), () -> start(type, workflowId, fresh, plugin));
        return found.map(StoredEntity::state).orElse(fresh);
    }

    /** Starts a terminated workflow again. Its memo is passed on as it is, so that a newer worker's fields survive. */
    public void reviveIfTerminated(
            String type, StoredEntity<? extends EntityState> stored, @Nullable PluginName plugin) {
        if (stored.terminated()) {
            UnreadSignals unread = new UnreadSignals(client, stored);
            JsonNode memo = Descriptions.decode(stored.workflowId(), stored.memo(), JsonNode.class);
            // A volume's memo is one field of its entity. Every other entity is its own memo.
            Object entity = type.equals(VolumeWorkflow.TYPE) ? Map.of("state", memo) : memo;
            start(
                    type,
                    options(stored.state().cluster(), stored.workflowId(), plugin),
                    memo,
                    new Start<>(entity, false, stored.terminatedAt()));
            unread.resend();
        }
    }

    /** Does nothing if the workflow is running. The memo is there from the start, with or without a worker. */
    public void start(String type, String workflowId, Entity fresh, @Nullable PluginName plugin) {
        start(type, options(fresh.memo().cluster(), workflowId, plugin), fresh.memo(), Start.fresh(fresh));
    }

    private void start(String type, WorkflowOptions.Builder options, Object memo, Start<?> input) {
        options.setMemo(Map.of(Attributes.MEMO, memo))
                .setWorkflowIdConflictPolicy(WorkflowIdConflictPolicy.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING);
        TemporalCalls.call(
                () -> client.newUntypedWorkflowStub(type, options.build()).start(input));
    }

    /** Signals a volume's or a snapshot's workflow, which starts empty if it is not running. */
    public void signalWithStart(String type, ClusterId cluster, String workflowId, String signal, Object argument) {
        TemporalCalls.call(() -> client.newUntypedWorkflowStub(
                        type, options(cluster, workflowId, null).build())
                .signalWithStart(signal, new Object[] {argument}, new Object[] {Start.fresh(null)}));
    }

    public Freezes freezes() {
        return freezes;
    }

    public WorkflowClient client() {
        return client;
    }

    public static WorkflowOptions.Builder options(ClusterId cluster, String workflowId, @Nullable PluginName plugin) {
        SearchAttributes.Builder attributes = SearchAttributes.newBuilder().set(Attributes.CLUSTER, cluster.value());
        if (plugin != null) {
            attributes.set(Attributes.PLUGIN, plugin.value());
        }
        return WorkflowOptions.newBuilder()
                .setWorkflowId(workflowId)
                .setTaskQueue(TaskQueues.cluster(cluster))
                .setWorkflowTaskTimeout(WORKFLOW_TASK_TIMEOUT)
                .setTypedSearchAttributes(attributes.build());
    }

    /** For an Update that starts its workflow, and is waited for to its end. */
    public static <R> UpdateOptions<R> toCompletion() {
        return UpdateOptions.<R>newBuilder()
                .setWaitForStage(WorkflowUpdateStage.COMPLETED)
                .build();
    }

    /** Only a task that is being retried can have failed, so most reads cost no second call. */
    private @Nullable String taskFailure(DescribeWorkflowExecutionResponse described) {
        if (described.getPendingWorkflowTask().getAttempt() <= 1) {
            return null;
        }
        GetWorkflowExecutionHistoryReverseRequest request = GetWorkflowExecutionHistoryReverseRequest.newBuilder()
                .setNamespace(client.getOptions().getNamespace())
                .setExecution(described.getWorkflowExecutionInfo().getExecution())
                .setMaximumPageSize(RECENT_EVENTS)
                .build();
        return TemporalCalls.ifFound(() ->
                        client.getWorkflowServiceStubs().blockingStub().getWorkflowExecutionHistoryReverse(request))
                .flatMap(recent -> Descriptions.taskFailure(recent.getHistory().getEventsList()))
                .orElse(null);
    }

    private <T> boolean isLatest(StoredEntity<T> listed, Class<T> type) {
        return read(listed.workflowId(), type)
                .filter(latest -> latest.runId().equals(listed.runId()))
                .isPresent();
    }

    private static ByteString token(String after) {
        try {
            return ByteString.copyFrom(Base64.getUrlDecoder().decode(after));
        } catch (IllegalArgumentException e) {
            throw badToken();
        }
    }

    /** SQL stores pass on their JSON parser's error, with no code of its own. */
    private static boolean isBadToken(StatusRuntimeException e) {
        return EnumSet.of(Status.Code.INVALID_ARGUMENT, Status.Code.UNKNOWN, Status.Code.INTERNAL)
                .contains(e.getStatus().getCode());
    }

    public static Refusal badToken() {
        return ProblemCode.MALFORMED.refusal(
                "after is not a token of this list. Use the value of next from the page before.");
    }

    /** With the lag of a list. */
    public long count(String query) {
        CountWorkflowExecutionsRequest request = CountWorkflowExecutionsRequest.newBuilder()
                .setNamespace(client.getOptions().getNamespace())
                .setQuery(query)
                .build();
        return TemporalCalls.call(
                        () -> client.getWorkflowServiceStubs().blockingStub().countWorkflowExecutions(request))
                .getCount();
    }
}
