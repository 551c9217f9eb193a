package berth.workflows.entity;

import berth.core.ProblemCode;
import berth.core.csi.CsiRpc;
import berth.core.csi.RetryTable;
import berth.core.step.Queues;
import berth.core.view.ForeignVolume;
import berth.core.view.StorageCapacity;
import berth.core.view.VolumeStats;
import berth.core.volume.Inspection;
import berth.workflows.api.Inquiries;
import berth.workflows.api.NodeActivities;
import berth.workflows.api.Refusals;
import berth.workflows.api.StepReports;
import berth.workflows.api.StorageActivities;
import io.temporal.activity.ActivityOptions;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.TimeoutFailure;
import io.temporal.workflow.Async;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/** The workflows of {@link Inquiries}. */
final class InquiryRuns {
    /** One node that is slow must not cost the answers of the others. */
    private static final Duration STATS_LIMIT = Duration.ofSeconds(5);

    private InquiryRuns() {}

    static String explain(RuntimeException failure) {
        Throwable cause = failure.getCause();
        Throwable last = cause instanceof TimeoutFailure && cause.getCause() != null ? cause.getCause() : cause;
        return StepReports.in(last)
                .map(report -> report.error().toString())
                .orElseGet(() -> last instanceof ApplicationFailure other
                        ? other.getOriginalMessage()
                        : "no worker that serves the plugin answered in time.");
    }

    private static <R> R askController(Inquiries.Subject subject, CsiRpc rpc, Function<StorageActivities, R> question) {
        ActivityOptions options = Policies.forQuestion(
                Queues.controller(subject.cluster(), subject.plugin()),
                "Ask plugin " + subject.plugin(),
                rpc,
                subject.rpcTimeout());
        try {
            return question.apply(Workflow.newActivityStub(StorageActivities.class, options));
        } catch (ActivityFailure failure) {
            boolean refused = StepReports.in(failure.getCause())
                    .filter(report ->
                            RetryTable.rule(rpc, report.error().code()).action() == RetryTable.Action.FAIL)
                    .isPresent();
            throw Refusals.toFailure((refused ? ProblemCode.DRIVER_REFUSED : ProblemCode.UNAVAILABLE)
                    .refusal("Plugin %s gave no answer: %s", subject.plugin(), explain(failure)));
        }
    }

    static final class Stats implements Inquiries.Stats {
        @Override
        public List<VolumeStats> ask(Inquiries.Subject subject, List<Inspection> targets) {
            return targets.stream().map(target -> askNode(subject, target)).toList().stream()
                    .map(Promise::get)
                    .toList();
        }

        private static Promise<VolumeStats> askNode(Inquiries.Subject subject, Inspection target) {
            String queue = Queues.nodePlugin(subject.cluster(), target.node(), subject.plugin());
            NodeActivities node = Workflow.newActivityStub(
                    NodeActivities.class,
                    Policies.forQuestion(
                            queue, "Ask node " + target.node(), CsiRpc.NODE_GET_VOLUME_STATS, STATS_LIMIT));
            return Async.function(node::stats, target, STATS_LIMIT)
                    .exceptionally(failure ->
                            new VolumeStats(target.node(), null, null, null, explain((RuntimeException) failure)));
        }
    }

    static final class Room implements Inquiries.Room {
        @Override
        public StorageCapacity ask(Inquiries.CapacityQuestion question) {
            return askController(question.subject(), CsiRpc.GET_CAPACITY, storage -> storage.capacity(question));
        }
    }

    static final class Foreign implements Inquiries.Foreign {
        @Override
        public List<ForeignVolume> ask(Inquiries.ForeignQuestion question) {
            return askController(question.subject(), CsiRpc.LIST_VOLUMES, storage -> storage.foreign(question));
        }
    }
}
