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
import berth.workflows.protocol.StateRecords;
import berth.workflows.step.TaskQueues;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Streams;
import com.google.protobuf.ByteString;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.common.v1.Payload;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.enums.v1.WorkflowIdConflictPolicy;
import io.temporal.api.workflow.v1.WorkflowExecutionInfo;
import io.temporal.api.workflowservice.v1.CountWorkflowExecutionsRequest;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionRequest;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionResponse;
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
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads and addresses berth's workflows from outside. Reads need no worker. Failures are those of {@link TemporalCalls}. */
public final class EntityClient {
    /** A killed worker's task moves on after this long, and a busy worker needs nearly as much. */
    private static final Duration WORKFLOW_TASK_TIMEOUT = Duration.ofSeconds(4);

    private static final int SCAN_PAGE = 500;
    private static final int RECENT_EVENTS = 50;
    private static final int READS_AT_ONCE = 128;

    /** Temporal sets this search attribute once a workflow's task has failed several times in a row. */
    private static final String FAILING_TASKS = "TemporalReportedProblems";

    private final WorkflowClient client;
    private final Freezes freezes = new Freezes(this);
    private final SharedReads shared = new SharedReads();
    /** Making a stub reflects over its whole interface, which would cost each request a millisecond. */
    private final Cache<String, Object> stubs =
            CacheBuilder.newBuilder().maximumSize(256).build();

    public EntityClient(WorkflowClient client) {
        this.client = client;
    }

    /** The latest run. It shows every request that a worker has processed. */
    public <T> Optional<StoredEntity<T>> read(String workflowId, Class<T> type) {
        return describe(workflowId).flatMap(described -> entityOf(described, type, mayLag(described)));
    }

    /** Reads a page of a list again, in one round trip, for the pending calls that a list lacks. */
    public <T> List<StoredEntity<T>> withPendingCalls(
            List<StoredEntity<T>> listed, Class<T> type, Predicate<StoredEntity<T>> busy) {
        Map<String, StoredEntity<T>> again = new HashMap<>();
        Parallel.map(
                        listed.stream().filter(busy).limit(READS_AT_ONCE).toList(),
                        READS_AT_ONCE,
                        each -> describe(each.workflowId())
                                .flatMap(described -> entityOf(
                                        described,
                                        type,
                                        StateRecords.omitsState(described
                                                .getWorkflowExecutionInfo()
                                                .getMemo()))))
                .forEach(read -> read.ifPresent(found -> again.put(found.workflowId(), found)));
        return listed.stream()
                .map(each -> again.getOrDefault(each.workflowId(), each))
                .toList();
    }

    public Liveness liveness(ClusterId cluster) {
        return shared.read(cluster, () -> Liveness.of(client, cluster, Liveness.SILENCE));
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
        return runs(query, limit, after).map(page -> {
            Map<WorkflowExecution, Optional<StoredEntity<T>>> direct = new HashMap<>();
            Parallel.map(
                            page.stream()
                                    .filter(EntityClient::needsRead)
                                    .map(WorkflowExecutionInfo::getExecution)
                                    .toList(),
                            READS_AT_ONCE,
                            run -> Map.entry(
                                    run,
                                    read(run.getWorkflowId(), type)
                                            .filter(latest -> latest.living()
                                                    && (latest.running()
                                                            || latest.runId().equals(run.getRunId())))))
                    .forEach(read -> direct.put(read.getKey(), read.getValue()));
            return page.stream()
                    .flatMap(info -> needsRead(info)
                            ? direct
                                    .getOrDefault(info.getExecution(), Optional.empty())
                                    .filter(latest -> !isTerminated(info) || latest.terminated())
                                    .stream()
                            : Descriptions.of(info, memoOf(info), type, seen).stream())
                    .filter(each -> listed.add(each.workflowId()))
                    .toList();
        });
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
            Object entity = StateRecords.entityOf(type, memo);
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

    SharedReads shared() {
        return shared;
    }

    /** The ID of its latest run, even if that has no state. */
    public Optional<String> latestRun(String workflowId) {
        return describe(workflowId)
                .map(found -> found.getWorkflowExecutionInfo().getExecution().getRunId());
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

    private Optional<DescribeWorkflowExecutionResponse> describe(String workflowId) {
        DescribeWorkflowExecutionRequest request = DescribeWorkflowExecutionRequest.newBuilder()
                .setNamespace(client.getOptions().getNamespace())
                .setExecution(WorkflowExecution.newBuilder().setWorkflowId(workflowId))
                .build();
        return TemporalCalls.ifFound(
                () -> client.getWorkflowServiceStubs().blockingStub().describeWorkflowExecution(request));
    }

    private <T> Optional<StoredEntity<T>> entityOf(
            DescribeWorkflowExecutionResponse described, Class<T> type, boolean fromHistory) {
        WorkflowExecutionInfo info = described.getWorkflowExecutionInfo();
        Payload state = fromHistory
                ? StateRecords.newest(new ReverseHistory(client, info.getExecution()))
                        .orElse(null)
                : memoOf(info);
        return Descriptions.of(info, state, type, Descriptions.observe(described, taskFailure(described)));
    }

    /** A step is running for as long as its activity is pending, or the task that will hear of its end. */
    private static boolean mayLag(DescribeWorkflowExecutionResponse described) {
        WorkflowExecutionInfo info = described.getWorkflowExecutionInfo();
        return StateRecords.mayLag(
                info.getMemo(),
                described.getPendingActivitiesCount() > 0 || described.hasPendingWorkflowTask() || isTerminated(info));
    }

    private static @Nullable Payload memoOf(WorkflowExecutionInfo info) {
        return info.getMemo().getFieldsMap().get(Attributes.MEMO);
    }

    private static boolean needsRead(WorkflowExecutionInfo listed) {
        return isTerminated(listed)
                || StateRecords.omitsState(listed.getMemo())
                || listed.getSearchAttributes().containsIndexedFields(FAILING_TASKS);
    }

    private static boolean isTerminated(WorkflowExecutionInfo info) {
        return Descriptions.TERMINATED.contains(info.getStatus());
    }

    /** Only a task that is being retried can have failed, so most reads cost no second call. */
    private @Nullable String taskFailure(DescribeWorkflowExecutionResponse described) {
        return described.getPendingWorkflowTask().getAttempt() <= 1
                ? null
                : Descriptions.taskFailure(Streams.stream(new ReverseHistory(
                                        client,
                                        described.getWorkflowExecutionInfo().getExecution()))
                                .limit(RECENT_EVENTS))
                        .orElse(null);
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
