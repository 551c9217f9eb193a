package berth.temporal;

import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.workflows.protocol.Attributes;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.enums.v1.IndexedValueType;
import io.temporal.api.operatorservice.v1.AddSearchAttributesRequest;
import io.temporal.api.operatorservice.v1.OperatorServiceGrpc;
import io.temporal.api.workflowservice.v1.CountWorkflowExecutionsRequest;
import io.temporal.api.workflowservice.v1.DescribeNamespaceRequest;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes Temporal's namespace fit for berth. Every process does, since they start in any order. */
public final class Namespace {
    private static final Logger LOG = LoggerFactory.getLogger(Namespace.class);
    private static final Duration PAUSE = Duration.ofMillis(200);

    private Namespace() {}

    /** Blocks until Temporal is usable, saying once why it is not. False if the thread was interrupted first. */
    public static boolean awaitUsable(TemporalConnection temporal) {
        String said = "";
        while (true) {
            try {
                if (TemporalCalls.within(Duration.ofSeconds(3), () -> prepare(temporal))) {
                    return true;
                }
            } catch (Refusal e) {
                if (!e.problem().detail().equals(said)) {
                    said = e.problem().detail();
                    LOG.warn(
                            "Waiting for namespace {} of Temporal at {}. {}",
                            temporal.settings().namespace(),
                            temporal.settings().address(),
                            said);
                }
            }
            if (!Threads.pause(PAUSE)) {
                return false;
            }
        }
    }

    /** For a process that is running, whose Temporal may have come back empty. Throws until it is usable again. */
    public static void requireUsable(TemporalConnection temporal) {
        if (!TemporalCalls.call(() -> prepare(temporal))) {
            throw ProblemCode.UNAVAILABLE.refusal(
                    "Temporal had lost berth's search attributes, which are being added again.");
        }
    }

    /** Whether Temporal answers now. */
    public static boolean answers(TemporalConnection temporal) {
        try {
            temporal.service()
                    .blockingStub()
                    .withDeadlineAfter(2, TimeUnit.SECONDS)
                    .describeNamespace(DescribeNamespaceRequest.newBuilder()
                            .setNamespace(temporal.settings().namespace())
                            .build());
            return true;
        } catch (StatusRuntimeException e) {
            return false;
        }
    }

    /** Looks before it adds, so that a namespace whose attributes an administrator made needs no further rights. */
    private static boolean prepare(TemporalConnection temporal) {
        String namespace = temporal.settings().namespace();
        String usingAll =
                Attributes.ALL.stream().map(key -> key.getName() + " = 'none'").collect(Collectors.joining(" AND "));
        try {
            temporal.service()
                    .blockingStub()
                    .countWorkflowExecutions(CountWorkflowExecutionsRequest.newBuilder()
                            .setNamespace(namespace)
                            .setQuery(usingAll)
                            .build());
            return true;
        } catch (StatusRuntimeException e) {
            if (e.getStatus().getCode() != Status.Code.INVALID_ARGUMENT) {
                throw e;
            }
        }
        AddSearchAttributesRequest.Builder request =
                AddSearchAttributesRequest.newBuilder().setNamespace(namespace);
        Attributes.ALL.forEach(
                key -> request.putSearchAttributes(key.getName(), IndexedValueType.INDEXED_VALUE_TYPE_KEYWORD));
        OperatorServiceGrpc.newBlockingStub(temporal.service().blockingStub().getChannel())
                .addSearchAttributes(request.build());
        return false;
    }
}
