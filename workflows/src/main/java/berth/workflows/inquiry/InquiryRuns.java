package berth.workflows.inquiry;

import berth.model.csi.CsiRpc;
import berth.model.problem.ProblemCode;
import berth.model.report.ForeignSnapshot;
import berth.model.report.ForeignVolume;
import berth.model.report.StorageCapacity;
import berth.model.report.StorageInventory;
import berth.model.report.VolumeStats;
import berth.workflows.activity.ActivityPolicies;
import berth.workflows.activity.NodeActivities;
import berth.workflows.activity.PluginRef;
import berth.workflows.activity.StorageActivities;
import berth.workflows.protocol.RefusalFailures;
import berth.workflows.protocol.StepReports;
import berth.workflows.retry.RetryTable;
import berth.workflows.step.NodeTarget;
import berth.workflows.step.TaskQueues;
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
public final class InquiryRuns {
    /** One node that is slow must not cost the answers of the others. */
    private static final Duration STATS_LIMIT = Duration.ofSeconds(5);

    private InquiryRuns() {}

    public static String explain(RuntimeException failure) {
        Throwable cause = failure.getCause();
        Throwable last = cause instanceof TimeoutFailure && cause.getCause() != null ? cause.getCause() : cause;
        return StepReports.in(last)
                .map(report -> report.error().toString())
                .orElseGet(() -> last instanceof ApplicationFailure other
                        ? other.getOriginalMessage()
                        : "no worker that serves the plugin answered in time.");
    }

    private static <R> R askController(PluginRef subject, CsiRpc rpc, Function<StorageActivities, R> question) {
        ActivityOptions options = ActivityPolicies.forQuestion(
                TaskQueues.controller(subject.cluster(), subject.plugin()),
                "Ask plugin " + subject.plugin(),
                rpc,
                subject.rpcTimeout());
        try {
            return question.apply(Workflow.newActivityStub(StorageActivities.class, options));
        } catch (ActivityFailure failure) {
            RefusalFailures.within(failure).ifPresent(refusal -> {
                throw RefusalFailures.toFailure(refusal);
            });
            boolean refused = StepReports.in(failure.getCause())
                    .filter(report ->
                            RetryTable.rule(rpc, report.error().code()).action() == RetryTable.Action.FAIL)
                    .isPresent();
            throw RefusalFailures.toFailure((refused ? ProblemCode.DRIVER_REFUSED : ProblemCode.UNAVAILABLE)
                    .refusal("Plugin %s gave no answer: %s", subject.plugin(), explain(failure)));
        }
    }

    public static final class Stats implements Inquiries.Stats {
        @Override
        public List<VolumeStats> ask(PluginRef subject, List<NodeTarget> targets) {
            return targets.stream().map(target -> askNode(subject, target)).toList().stream()
                    .map(Promise::get)
                    .toList();
        }

        private static Promise<VolumeStats> askNode(PluginRef subject, NodeTarget target) {
            String queue = TaskQueues.nodePlugin(subject.cluster(), target.node(), subject.plugin());
            NodeActivities node = Workflow.newActivityStub(
                    NodeActivities.class,
                    ActivityPolicies.forQuestion(
                            queue, "Ask node " + target.node(), CsiRpc.NODE_GET_VOLUME_STATS, STATS_LIMIT));
            return Async.function(node::stats, target, STATS_LIMIT)
                    .exceptionally(failure ->
                            new VolumeStats(target.node(), null, null, null, explain((RuntimeException) failure)));
        }
    }

    public static final class Room implements Inquiries.Room {
        @Override
        public StorageCapacity ask(StorageActivities.CapacityQuestion question) {
            return askController(question.subject(), CsiRpc.GET_CAPACITY, storage -> storage.capacity(question));
        }
    }

    public static final class Foreign implements Inquiries.Foreign {
        @Override
        public List<ForeignVolume> ask(StorageActivities.ForeignQuestion question) {
            return askController(question.subject(), CsiRpc.LIST_VOLUMES, storage -> storage.foreign(question));
        }
    }

    public static final class Snapshots implements Inquiries.Snapshots {
        @Override
        public List<ForeignSnapshot> ask(StorageActivities.SnapshotQuestion question) {
            return askController(question.subject(), CsiRpc.LIST_SNAPSHOTS, storage -> storage.snapshots(question));
        }
    }

    public static final class Inventory implements Inquiries.Inventory {
        @Override
        public StorageInventory ask(PluginRef subject) {
            return askController(subject, CsiRpc.LIST_VOLUMES, storage -> storage.inventory(subject, false));
        }
    }
}
