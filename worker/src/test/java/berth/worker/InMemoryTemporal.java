package berth.worker;

import berth.activities.call.FreezeGate;
import berth.activities.cluster.FenceCommand;
import berth.activities.cluster.TemporalClusterActivities;
import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.temporal.EntityClient;
import berth.temporal.StoredEntity;
import berth.workflows.Workflows;
import berth.workflows.activity.PingActivity;
import berth.workflows.protocol.Attributes;
import berth.workflows.protocol.Payloads;
import berth.workflows.step.TaskQueues;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.ForwardingClientCall;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.enums.v1.IndexedValueType;
import io.temporal.api.worker.v1.WorkerHeartbeat;
import io.temporal.api.workflowservice.v1.CreateScheduleRequest;
import io.temporal.api.workflowservice.v1.CreateScheduleResponse;
import io.temporal.api.workflowservice.v1.DescribeWorkerRequest;
import io.temporal.api.workflowservice.v1.DescribeWorkerResponse;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionRequest;
import io.temporal.api.workflowservice.v1.ListOpenWorkflowExecutionsRequest;
import io.temporal.api.workflowservice.v1.ListWorkersRequest;
import io.temporal.api.workflowservice.v1.ListWorkersResponse;
import io.temporal.api.workflowservice.v1.ListWorkflowExecutionsRequest;
import io.temporal.api.workflowservice.v1.ListWorkflowExecutionsResponse;
import io.temporal.api.workflowservice.v1.RecordWorkerHeartbeatRequest;
import io.temporal.api.workflowservice.v1.RecordWorkerHeartbeatResponse;
import io.temporal.api.workflowservice.v1.SignalWorkflowExecutionRequest;
import io.temporal.api.workflowservice.v1.WorkflowServiceGrpc;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.failure.ApplicationFailure;
import io.temporal.internal.testservice.InProcessGRPCServer;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import io.temporal.testing.TestEnvironmentOptions;
import io.temporal.testing.TestWorkflowEnvironment;
import io.temporal.worker.Worker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** berth's workflows on Temporal's in-memory server, with fakes for what it lacks: lists, heartbeats and Schedules. */
final class InMemoryTemporal implements AutoCloseable {
    static final ClusterId CLUSTER = new ClusterId("test");
    static final NodeId N1 = new NodeId("n1");
    static final PluginName PLUGIN = new PluginName("disk");
    static final ConditionFactory SOON =
            Awaitility.await().pollInterval(Duration.ofMillis(5)).atMost(Duration.ofSeconds(30));

    private static final Set<String> FAKED = Set.of(
            "ListWorkflowExecutions", "ListWorkers", "DescribeWorker", "RecordWorkerHeartbeat", "CreateSchedule");

    private static final DescribeWorkflowExecutionRequest NO_SUCH_WORKFLOW =
            DescribeWorkflowExecutionRequest.newBuilder()
                    .setNamespace("UnitTest")
                    .setExecution(WorkflowExecution.newBuilder().setWorkflowId("deleted"))
                    .build();

    final EntityClient entities;
    /** The names of the Signals that clients sent. Those between workflows are not here. */
    final List<String> signals = new CopyOnWriteArrayList<>();

    final List<CreateScheduleRequest> schedules = new CopyOnWriteArrayList<>();
    /** What the faked calls for workers and Schedules answer. */
    volatile Status status = Status.OK;

    volatile boolean answersPing;
    volatile Runnable beforeListingWorkers = () -> {};

    private final Map<String, WorkerHeartbeat> heartbeats = new ConcurrentHashMap<>();
    private final TestWorkflowEnvironment environment;
    private volatile String deleted = "";
    private final InProcessGRPCServer fakes = new InProcessGRPCServer(List.of(new FakeService()));

    InMemoryTemporal() {
        environment = TestWorkflowEnvironment.newInstance(TestEnvironmentOptions.newBuilder()
                .setWorkflowServiceStubsOptions(WorkflowServiceStubsOptions.newBuilder()
                        .setGrpcClientInterceptors(List.of(new Router()))
                        .build())
                .setWorkflowClientOptions(WorkflowClientOptions.newBuilder()
                        .setDataConverter(Payloads.CONVERTER)
                        .setWorkerHeartbeatInterval(Duration.ofSeconds(-1))
                        .build())
                .build());
        entities = new EntityClient(environment.getWorkflowClient());
        Attributes.ALL.forEach(
                key -> environment.registerSearchAttribute(key.getName(), IndexedValueType.INDEXED_VALUE_TYPE_KEYWORD));
        Worker cluster = environment.newWorker(TaskQueues.cluster(CLUSTER));
        Workflows.register(cluster, finished -> {});
        cluster.registerActivitiesImplementations(
                new TemporalClusterActivities(entities),
                new FenceCommand(List.of(), Duration.ZERO, () -> false, new FreezeGate(Optional::empty)));
        PingActivity ping = () -> {
            if (!answersPing) {
                // Counts as silence, and spares the test the wait for a timeout.
                throw ApplicationFailure.newNonRetryableFailure("no answer", "test");
            }
        };
        environment.newWorker(TaskQueues.host(CLUSTER, N1)).registerActivitiesImplementations(ping);
        environment.start();
    }

    /** Waits until the workflow's state passes the test, and returns it. */
    <T> T await(String workflowId, Class<T> type, Predicate<T> test) {
        return SOON.until(
                        () -> entities.read(workflowId, type)
                                .map(StoredEntity::state)
                                .filter(test),
                        Optional::isPresent)
                .orElseThrow();
    }

    /** Makes Describe miss the workflow, as after its deletion, while the list lags. */
    void deleteButKeepListed(String workflowId) {
        deleted = workflowId;
    }

    void terminate(String workflowId) {
        entities.client().newUntypedWorkflowStub(workflowId).terminate("by the test");
    }

    @Override
    public void close() {
        environment.close();
        fakes.shutdownNow();
    }

    private final class Router implements ClientInterceptor {
        @Override
        public <Q, R> ClientCall<Q, R> interceptCall(MethodDescriptor<Q, R> method, CallOptions options, Channel next) {
            Channel channel = FAKED.contains(method.getBareMethodName()) ? fakes.getChannel() : next;
            return new ForwardingClientCall.SimpleForwardingClientCall<>(channel.newCall(method, options)) {
                @Override
                public void sendMessage(Q request) {
                    if (request instanceof SignalWorkflowExecutionRequest signal) {
                        signals.add(signal.getSignalName());
                    }
                    super.sendMessage(
                            isForDeleted(request)
                                    ? method.parseRequest(
                                            NO_SUCH_WORKFLOW.toByteString().newInput())
                                    : request);
                }
            };
        }
    }

    /** The fake list names a run, and so still finds it. */
    private boolean isForDeleted(Object request) {
        return request instanceof DescribeWorkflowExecutionRequest describe
                && describe.getExecution().getWorkflowId().equals(deleted)
                && describe.getExecution().getRunId().isEmpty();
    }

    private final class FakeService extends WorkflowServiceGrpc.WorkflowServiceImplBase {
        /** Lists the running workflows of the type that the query names. */
        @Override
        public void listWorkflowExecutions(
                ListWorkflowExecutionsRequest request, StreamObserver<ListWorkflowExecutionsResponse> response) {
            WorkflowServiceGrpc.WorkflowServiceBlockingStub server =
                    environment.getWorkflowServiceStubs().blockingStub();
            ListWorkflowExecutionsResponse.Builder page = ListWorkflowExecutionsResponse.newBuilder();
            server
                    .listOpenWorkflowExecutions(ListOpenWorkflowExecutionsRequest.getDefaultInstance())
                    .getExecutionsList()
                    .stream()
                    .filter(run ->
                            request.getQuery().contains("'" + run.getType().getName() + "'"))
                    .map(run -> DescribeWorkflowExecutionRequest.newBuilder()
                            .setNamespace(request.getNamespace())
                            .setExecution(run.getExecution())
                            .build())
                    .forEach(run -> page.addExecutions(
                            server.describeWorkflowExecution(run).getWorkflowExecutionInfo()));
            response.onNext(page.build());
            response.onCompleted();
        }

        @Override
        public void recordWorkerHeartbeat(
                RecordWorkerHeartbeatRequest request, StreamObserver<RecordWorkerHeartbeatResponse> response) {
            request.getWorkerHeartbeatList().forEach(beat -> heartbeats.put(beat.getWorkerInstanceKey(), beat));
            answer(response, RecordWorkerHeartbeatResponse.getDefaultInstance());
        }

        @Override
        public void listWorkers(ListWorkersRequest request, StreamObserver<ListWorkersResponse> response) {
            beforeListingWorkers.run();
            ListWorkersResponse.Builder page = ListWorkersResponse.newBuilder();
            heartbeats
                    .values()
                    .forEach(beat -> page.addWorkersBuilder()
                            .setTaskQueue(beat.getTaskQueue())
                            .setWorkerIdentity(beat.getWorkerIdentity()));
            answer(response, page.build());
        }

        @Override
        public void describeWorker(DescribeWorkerRequest request, StreamObserver<DescribeWorkerResponse> response) {
            DescribeWorkerResponse.Builder worker = DescribeWorkerResponse.newBuilder();
            worker.getWorkerInfoBuilder().setWorkerHeartbeat(heartbeats.get(request.getWorkerInstanceKey()));
            answer(response, worker.build());
        }

        @Override
        public void createSchedule(CreateScheduleRequest request, StreamObserver<CreateScheduleResponse> response) {
            schedules.add(request);
            answer(response, CreateScheduleResponse.getDefaultInstance());
        }

        private <R> void answer(StreamObserver<R> response, R message) {
            if (status.isOk()) {
                response.onNext(message);
                response.onCompleted();
            } else {
                response.onError(status.asException());
            }
        }
    }
}
