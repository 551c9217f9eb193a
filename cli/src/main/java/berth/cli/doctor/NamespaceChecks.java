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
    private static final int POLL_ATTEMPTS = 3;

    /** Temporal rejects a poll that has under two seconds left when it arrives. */
    private static final int POLL_SECONDS = 3;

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

    static CheckResult polls(TemporalConnection connection) {
        Status answer = poll(connection);
        for (int i = 1; i < POLL_ATTEMPTS && answer.getCode() == Status.Code.DEADLINE_EXCEEDED; i++) {
            answer = poll(connection);
        }
        return switch (answer.getCode()) {
            case OK -> CheckResult.ok(POLLS, "Temporal has room for another.");
            case RESOURCE_EXHAUSTED ->
                CheckResult.fail(
                        POLLS, "one was refused, so a worker may get no tasks.", TemporalLimits.explain(answer));
            case DEADLINE_EXCEEDED ->
                CheckResult.warn(
                        POLLS, "not checked: Temporal did not answer in time.", "Check its load, and run this again.");
            default ->
                CheckResult.warn(
                        POLLS,
                        "not checked: Temporal answered " + answer.getCode() + ".",
                        "Run this with a worker's credentials.");
        };
    }

    /** The queue has no tasks. Temporal answers a poll that it has let in a second before the deadline. */
    private static Status poll(TemporalConnection connection) {
        PollActivityTaskQueueRequest.Builder poll = PollActivityTaskQueueRequest.newBuilder()
                .setNamespace(connection.settings().namespace())
                .setIdentity("berth doctor");
        poll.getTaskQueueBuilder().setName("doctor");
        try {
            var unused = WorkflowServiceGrpc.newBlockingStub(
                            connection.service().blockingStub().getChannel())
                    .withOption(TemporalLimits.SHOW_REFUSALS, true)
                    .withDeadlineAfter(POLL_SECONDS, TimeUnit.SECONDS)
                    .pollActivityTaskQueue(poll.build());
            return Status.OK;
        } catch (StatusRuntimeException e) {
            return e.getStatus();
        }
    }
}
