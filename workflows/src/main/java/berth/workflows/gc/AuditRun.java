package berth.workflows.gc;

import berth.model.csi.CsiRpc;
import berth.model.report.AuditReport;
import berth.workflows.activity.ActivityPolicies;
import berth.workflows.activity.ClusterActivities;
import berth.workflows.activity.PluginRef;
import berth.workflows.activity.StorageActivities;
import berth.workflows.inquiry.InquiryRuns;
import berth.workflows.message.WorkflowIds;
import berth.workflows.protocol.Attributes;
import berth.workflows.runtime.EntityLoop;
import berth.workflows.step.TaskQueues;
import io.temporal.activity.ActivityOptions;
import io.temporal.client.WorkflowExecutionAlreadyStarted;
import io.temporal.common.SearchAttributes;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ChildWorkflowFailure;
import io.temporal.workflow.Async;
import io.temporal.workflow.ChildWorkflowOptions;
import io.temporal.workflow.Promise;
import io.temporal.workflow.TimerOptions;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Lists each plugin's storage in bulk, and has the volumes that look wrong check for themselves. */
public final class AuditRun implements AuditWorkflow {
    private static final Duration LONGEST_LISTING = Duration.ofMinutes(8);

    @Override
    public AuditReport run(Request request) {
        ClusterActivities.Survey survey =
                chore("Find plugins and terminated volumes").survey(request.cluster());
        List<Promise<AuditReport>> plugins = survey.comparable().stream()
                .map(subject -> Async.function(() -> audit(subject, request.detachStrays())))
                .toList();
        List<AuditReport> reports = Stream.concat(
                        Stream.of(survey.report()), plugins.stream().map(Promise::get))
                .toList();
        return new AuditReport(
                reports.stream().flatMap(report -> report.findings().stream()).toList(),
                reports.stream().flatMap(report -> report.compared().stream()).toList(),
                reports.stream().flatMap(report -> report.warnings().stream()).toList());
    }

    private static AuditReport audit(PluginRef subject, boolean detachStrays) {
        Instant listedAt = EntityLoop.now();
        ActivityOptions listing = ActivityPolicies.forQuestion(
                TaskQueues.controller(subject.cluster(), subject.plugin()),
                "Compare with plugin " + subject.plugin(),
                CsiRpc.LIST_VOLUMES,
                LONGEST_LISTING);
        try {
            StorageActivities.Comparison comparison =
                    Workflow.newActivityStub(StorageActivities.class, listing).compare(subject);
            AuditReport checked = comparison.suspects().isEmpty()
                    ? new AuditReport(List.of(), List.of(), List.of())
                    : chore("Check " + comparison.suspects().size() + " volumes of " + subject.plugin())
                            .reconcile(subject, comparison.suspects(), listedAt, detachStrays);
            return new AuditReport(
                    checked.findings(),
                    List.of(subject.plugin()),
                    Stream.concat(comparison.warnings().stream(), checked.warnings().stream())
                            .toList());
        } catch (ActivityFailure failure) {
            return new AuditReport(
                    List.of(),
                    List.of(),
                    List.of("Plugin " + subject.plugin() + " was not compared: " + InquiryRuns.explain(failure)));
        }
    }

    private static ClusterActivities chore(String summary) {
        return Workflow.newActivityStub(ClusterActivities.class, ActivityPolicies.forChore(summary));
    }

    public static final class InTurn implements AuditWorkflow.Turn {
        @Override
        public AuditReport run(Request request) {
            if (request.byOperator()) {
                chore("Make every waiting step due").retryAll(request.cluster());
            }
            ChildWorkflowOptions options = ChildWorkflowOptions.newBuilder()
                    .setWorkflowId(WorkflowIds.audit(request.cluster()))
                    .setTypedSearchAttributes(SearchAttributes.newBuilder()
                            .set(Attributes.CLUSTER, request.cluster().value())
                            .build())
                    .build();
            for (int round = 1; round == 1 || request.byOperator(); round++) {
                try {
                    AuditReport report = Workflow.newChildWorkflowStub(AuditWorkflow.class, options)
                            .run(request);
                    report.findings()
                            .forEach(finding ->
                                    Workflow.getLogger(AuditRun.class).warn("The audit found: {}", finding));
                    return report;
                } catch (ChildWorkflowFailure failure) {
                    if (!(failure.getCause() instanceof WorkflowExecutionAlreadyStarted)) {
                        throw failure;
                    }
                }
                Workflow.newTimer(
                                Duration.ofSeconds(Math.min(round, 10)),
                                TimerOptions.newBuilder()
                                        .setSummary("Wait for the audit that is running")
                                        .build())
                        .get();
            }
            return new AuditReport(List.of(), List.of(), List.of("Skipped: another audit was running."));
        }

        @Override
        public void acknowledge() {}
    }
}
