package berth.temporal;

import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.workflows.protocol.Attributes;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.workflowservice.v1.CountWorkflowExecutionsRequest;
import io.temporal.api.workflowservice.v1.DescribeNamespaceRequest;
import io.temporal.api.workflowservice.v1.DescribeNamespaceResponse;
import java.time.Duration;
import java.util.Optional;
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
        return describe(temporal).isPresent();
    }

    /** Looks before it adds, so that a namespace whose attributes an administrator made needs no further rights. */
    private static boolean prepare(TemporalConnection temporal) {
        if (hasAttributes(temporal)) {
            return true;
        }
        SearchAttributeSetup.add(temporal);
        return false;
    }

    /** Throws what Temporal answers, if that does not tell. */
    public static boolean hasAttributes(TemporalConnection temporal) {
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
            temporal.wasPrepared().set(true);
            return true;
        } catch (StatusRuntimeException e) {
            if (e.getStatus().getCode() == Status.Code.RESOURCE_EXHAUSTED
                    && temporal.wasPrepared().get()) {
                return true; // Others are listing, which is no reason to stop work.
            }
            if (e.getStatus().getCode() != Status.Code.INVALID_ARGUMENT) {
                throw e;
            }
        }
        return false;
    }

    /** How long Temporal keeps a run that has ended. Zero if it does not say. */
    public static Duration retention(TemporalConnection temporal) {
        return describe(temporal)
                .map(found -> Duration.ofSeconds(
                        found.getConfig().getWorkflowExecutionRetentionTtl().getSeconds()))
                .orElse(Duration.ZERO);
    }

    private static Optional<DescribeNamespaceResponse> describe(TemporalConnection temporal) {
        try {
            return Optional.of(temporal.service()
                    .blockingStub()
                    .withDeadlineAfter(2, TimeUnit.SECONDS)
                    .describeNamespace(DescribeNamespaceRequest.newBuilder()
                            .setNamespace(temporal.settings().namespace())
                            .build()));
        } catch (StatusRuntimeException e) {
            return Optional.empty();
        }
    }
}
