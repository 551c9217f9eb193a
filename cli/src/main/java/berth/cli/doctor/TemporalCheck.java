package berth.cli.doctor;

import berth.cli.temporal.Retention;
import berth.model.text.Durations;
import berth.temporal.TemporalConnection;
import berth.temporal.TemporalSettings;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.workflowservice.v1.GetSystemInfoRequest;
import io.temporal.api.workflowservice.v1.ListWorkersRequest;
import io.temporal.serviceclient.WorkflowServiceStubs;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Whether Temporal answers, lets this host in, and has what berth needs. */
final class TemporalCheck {
    private static final String SUBJECT = "Temporal";
    private static final Duration SHORT_RETENTION = Duration.ofDays(7);

    private TemporalCheck() {}

    static List<CheckResult> run(TemporalSettings settings) {
        List<CheckResult> results = new ArrayList<>();
        String namespace = settings.namespace();
        try (TemporalConnection connection = TemporalConnection.open(settings)) {
            WorkflowServiceStubs service = connection.service();
            String version = service.blockingStub()
                    .withDeadlineAfter(10, TimeUnit.SECONDS)
                    .getSystemInfo(GetSystemInfoRequest.getDefaultInstance())
                    .getServerVersion();
            Duration retention = Retention.of(service, namespace);
            results.add(CheckResult.ok(
                    SUBJECT, "server " + version + " at " + settings.address() + " has namespace " + namespace + "."));
            results.add(judgeRetention(retention, namespace));
            results.add(heartbeats(service, namespace));
            results.add(NamespaceChecks.attributes(connection));
            results.add(NamespaceChecks.polls(connection));
            results.add(ClockCheck.run(service, namespace, Clock.systemUTC()));
        } catch (StatusRuntimeException e) {
            results.add(explain(e.getStatus(), settings));
        }
        return results;
    }

    private static CheckResult judgeRetention(Duration retention, String namespace) {
        String detail = "a terminated volume can be recovered for " + Durations.format(retention) + ".";
        return retention.compareTo(SHORT_RETENTION) >= 0
                ? CheckResult.ok("Retention", detail)
                : CheckResult.warn("Retention", detail, namespaceCommand("update", namespace));
    }

    private static CheckResult heartbeats(WorkflowServiceStubs service, String namespace) {
        try {
            var unused = service.blockingStub()
                    .withDeadlineAfter(5, TimeUnit.SECONDS)
                    .listWorkers(ListWorkersRequest.newBuilder()
                            .setNamespace(namespace)
                            .setPageSize(1)
                            .build());
            return CheckResult.ok("Heartbeats", "Temporal lists workers.");
        } catch (StatusRuntimeException e) {
            return CheckResult.warn(
                    "Heartbeats",
                    "Temporal does not list workers (" + e.getStatus().getCode()
                            + "), so a dead node may not show as unreachable.",
                    "Use Temporal 1.31 or later, and allow ListWorkers to this process.");
        }
    }

    private static CheckResult explain(Status status, TemporalSettings settings) {
        Throwable cause = status.getCause();
        String detail = settings.address() + " gave " + status.getCode() + " ("
                + (cause == null ? status.getDescription() : cause.getMessage()) + ").";
        String tlsHint = settings.tls() == null
                ? "If it expects TLS, add --temporal-tls."
                : "Check --temporal-tls-ca, --temporal-tls-server-name and the client certificate.";
        String fix = switch (status.getCode()) {
            case NOT_FOUND -> namespaceCommand("create", settings.namespace());
            case UNAUTHENTICATED, PERMISSION_DENIED ->
                "Check --temporal-api-key-file, and that the key or certificate may use this namespace.";
            default -> "Start Temporal, or correct --temporal. " + tlsHint;
        };
        return CheckResult.fail(SUBJECT, detail, fix);
    }

    private static String namespaceCommand(String verb, String namespace) {
        return "temporal operator namespace " + verb + " --namespace " + namespace + " --retention "
                + Durations.format(Retention.ADVISED);
    }
}
