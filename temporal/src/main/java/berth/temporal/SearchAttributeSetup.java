package berth.temporal;

import berth.model.problem.ProblemCode;
import berth.workflows.protocol.Attributes;
import com.google.protobuf.Duration;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.common.v1.WorkflowType;
import io.temporal.api.enums.v1.IndexedValueType;
import io.temporal.api.operatorservice.v1.AddSearchAttributesRequest;
import io.temporal.api.operatorservice.v1.OperatorServiceGrpc;
import io.temporal.api.taskqueue.v1.TaskQueue;
import io.temporal.api.workflowservice.v1.DescribeNamespaceRequest;
import io.temporal.api.workflowservice.v1.StartWorkflowExecutionRequest;
import io.temporal.common.SearchAttributeKey;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * Adds berth's search attributes, from one process at a time. On a SQL database, two adds at once can give one name two
 * columns, after which lists miss workflows (temporalio/temporal#9974).
 */
public final class SearchAttributeSetup {
    /** The ID, type and task queue of a workflow that no worker runs. Whoever starts it may add, until it times out. */
    public static final String LOCK = "AddSearchAttributesLock";

    private static final Duration LOCK_TIME =
            Duration.newBuilder().setSeconds(10).build();

    private SearchAttributeSetup() {}

    /** What an administrator must run where berth may not add the attributes itself. */
    public static String command(String namespace) {
        return "temporal operator search-attribute create --namespace %s%s; or on Temporal Cloud: tcld namespace search-attributes add --namespace %s%s"
                .formatted(
                        namespace,
                        forEachAttribute(" --name %s --type Keyword"),
                        namespace,
                        forEachAttribute(" --search-attribute %s=Keyword"));
    }

    /** The attributes that have more than one column. */
    public static List<String> duplicates(TemporalConnection temporal) {
        Collection<String> names = temporal.service()
                .blockingStub()
                .describeNamespace(DescribeNamespaceRequest.newBuilder()
                        .setNamespace(temporal.settings().namespace())
                        .build())
                .getConfig()
                .getCustomSearchAttributeAliasesMap()
                .values();
        return Attributes.ALL.stream()
                .map(SearchAttributeKey::getName)
                .filter(name -> Collections.frequency(names, name) > 1)
                .toList();
    }

    /** Does nothing if another process has just tried. */
    static void add(TemporalConnection temporal) {
        if (!tryLock(temporal)) {
            return;
        }
        String namespace = temporal.settings().namespace();
        AddSearchAttributesRequest.Builder request =
                AddSearchAttributesRequest.newBuilder().setNamespace(namespace);
        Attributes.ALL.forEach(
                key -> request.putSearchAttributes(key.getName(), IndexedValueType.INDEXED_VALUE_TYPE_KEYWORD));
        try {
            OperatorServiceGrpc.newBlockingStub(
                            temporal.service().blockingStub().getChannel())
                    .addSearchAttributes(request.build());
        } catch (StatusRuntimeException e) {
            if (!EnumSet.of(Status.Code.PERMISSION_DENIED, Status.Code.UNIMPLEMENTED)
                    .contains(e.getStatus().getCode())) {
                throw e;
            }
            throw ProblemCode.UNAVAILABLE.refusal(
                    "The namespace lacks berth's search attributes, and this process may not add them. Run: %s",
                    command(namespace));
        }
    }

    private static boolean tryLock(TemporalConnection temporal) {
        try {
            temporal.service()
                    .blockingStub()
                    .startWorkflowExecution(StartWorkflowExecutionRequest.newBuilder()
                            .setNamespace(temporal.settings().namespace())
                            .setRequestId(UUID.randomUUID().toString())
                            .setWorkflowId(LOCK)
                            .setWorkflowType(WorkflowType.newBuilder().setName(LOCK))
                            .setTaskQueue(TaskQueue.newBuilder().setName(LOCK))
                            .setWorkflowExecutionTimeout(LOCK_TIME)
                            .build());
            return true;
        } catch (StatusRuntimeException e) {
            if (e.getStatus().getCode() != Status.Code.ALREADY_EXISTS) {
                throw e;
            }
            return false;
        }
    }

    private static String forEachAttribute(String option) {
        return Attributes.ALL.stream()
                .map(key -> option.replace("%s", key.getName()))
                .collect(Collectors.joining());
    }
}
