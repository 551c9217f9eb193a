package berth.cli.doctor;

import berth.temporal.Namespace;
import berth.temporal.SearchAttributeSetup;
import berth.temporal.TemporalConnection;
import berth.temporal.TemporalLimits;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.workflowservice.v1.PollActivityTaskQueueRequest;
import io.temporal.api.workflowservice.v1.WorkflowServiceGrpc;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Whether the namespace has berth's search attributes, and room for one more worker and one more list. */
final class NamespaceChecks {
    private static final String ATTRIBUTES = "Search attributes";
    private static final String POLLS = "Long polls";

    private NamespaceChecks() {}

    static CheckResult attributes(TemporalConnection connection) {
        try {
            List<String> duplicates = SearchAttributeSetup.duplicates(connection);
            if (!duplicates.isEmpty()) {
                return CheckResult.fail(
                        ATTRIBUTES,
                        "the namespace has " + String.join(", ", duplicates)
                                + " more than once, so lists and backups can miss volumes.",
                        "Move to a new namespace as after a loss of Temporal's data (docs/recovery.md), and check that the backup has every volume.");
            }
            return Namespace.hasAttributes(connection)
                    ? CheckResult.ok(ATTRIBUTES, "the namespace has them, and answers a list.")
                    : CheckResult.warn(
                            ATTRIBUTES,
                            "the namespace lacks them. berth adds them at its start, which takes admin rights.",
                            "Without those, run: "
                                    + SearchAttributeSetup.command(
                                            connection.settings().namespace()));
        } catch (StatusRuntimeException e) {
            if (e.getStatus().getCode() != Status.Code.RESOURCE_EXHAUSTED) {
                throw e;
            }
            return CheckResult.warn(
                    ATTRIBUTES, "not checked, since a list was refused.", TemporalLimits.explain(e.getStatus()));
        }
    }

    /** It polls a queue that has no tasks. Temporal refuses a poll at once, or not at all. */
    static CheckResult polls(TemporalConnection connection) {
        PollActivityTaskQueueRequest.Builder poll = PollActivityTaskQueueRequest.newBuilder()
                .setNamespace(connection.settings().namespace())
                .setIdentity("berth doctor");
        poll.getTaskQueueBuilder().setName("doctor");
        try {
            var unused = WorkflowServiceGrpc.newBlockingStub(
                            connection.service().blockingStub().getChannel())
                    .withOption(TemporalLimits.SHOW_REFUSALS, true)
                    .withDeadlineAfter(2200, TimeUnit.MILLISECONDS)
                    .pollActivityTaskQueue(poll.build());
        } catch (StatusRuntimeException e) {
            if (e.getStatus().getCode() == Status.Code.RESOURCE_EXHAUSTED) {
                return CheckResult.fail(
                        POLLS, "one was refused, so a worker may get no tasks.", TemporalLimits.explain(e.getStatus()));
            }
            if (e.getStatus().getCode() != Status.Code.DEADLINE_EXCEEDED) {
                return CheckResult.warn(
                        POLLS,
                        "not checked: Temporal answered " + e.getStatus().getCode() + ".",
                        "Run this with a worker's credentials.");
            }
        }
        return CheckResult.ok(POLLS, "Temporal has room for another.");
    }
}
