package berth.cli.temporal;

import berth.io.StartupException;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.namespace.v1.NamespaceConfig;
import io.temporal.api.workflowservice.v1.DescribeNamespaceRequest;
import io.temporal.api.workflowservice.v1.UpdateNamespaceRequest;
import io.temporal.serviceclient.WorkflowServiceStubs;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** How long a namespace keeps a closed workflow, which is how long a terminated volume can be recovered. */
public final class Retention {
    public static final Duration ADVISED = Duration.ofDays(30);

    private static final Duration START_LIMIT = Duration.ofSeconds(60);

    private Retention() {}

    public static Duration of(WorkflowServiceStubs service, String namespace) {
        return Duration.ofSeconds(service.blockingStub()
                .withDeadlineAfter(5, TimeUnit.SECONDS)
                .describeNamespace(DescribeNamespaceRequest.newBuilder()
                        .setNamespace(namespace)
                        .build())
                .getConfig()
                .getWorkflowExecutionRetentionTtl()
                .getSeconds());
    }

    /** Waits for a server that is still starting, and raises its retention to the advised one. */
    public static void raise(WorkflowServiceStubs service, String namespace) throws InterruptedException {
        long deadline = System.nanoTime() + START_LIMIT.toNanos();
        while (true) {
            try {
                if (of(service, namespace).compareTo(ADVISED) < 0) {
                    set(service, namespace);
                }
                return;
            } catch (StatusRuntimeException e) {
                if (e.getStatus().getCode() == Status.Code.INVALID_ARGUMENT || System.nanoTime() > deadline) {
                    throw new StartupException(
                            "Cannot set the retention of Temporal's namespace: " + e.getMessage(), e);
                }
                Thread.sleep(50);
            }
        }
    }

    private static void set(WorkflowServiceStubs service, String namespace) {
        NamespaceConfig.Builder config = NamespaceConfig.newBuilder();
        config.getWorkflowExecutionRetentionTtlBuilder().setSeconds(ADVISED.toSeconds());
        var unused = service.blockingStub()
                .withDeadlineAfter(5, TimeUnit.SECONDS)
                .updateNamespace(UpdateNamespaceRequest.newBuilder()
                        .setNamespace(namespace)
                        .setConfig(config)
                        .build());
    }
}
