package berth.workflows.progress;

import berth.model.id.ClusterId;
import berth.workflows.step.Callee;
import berth.workflows.step.TaskQueues;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What Temporal knows of a workflow beyond its memo.
 *
 * @param unattendedSince since when it has had something to do that no cluster worker has taken
 * @param taskFailure why the cluster workers cannot run it, as when its history does not replay
 */
public record Observation(
        Instant now,
        List<PendingActivity> pending,
        @Nullable Instant unattendedSince,
        @Nullable String taskFailure) {
    public static Observation at(Instant now) {
        return new Observation(now, List.of(), null, null);
    }

    /** A node-local controller shares its queue with the node's plugin, so the side counts too. */
    public Optional<PendingActivity> of(ClusterId cluster, Callee callee) {
        String queue = TaskQueues.of(cluster, callee);
        return pending.stream()
                .filter(activity ->
                        activity.queue().equals(queue) && activity.kind().side() == callee.side())
                .findFirst();
    }

    /** Nothing unfinished moves unless a cluster worker runs the workflow, whatever else it waits for. */
    public Progress overrule(Progress progress) {
        if (taskFailure != null) {
            return progress.blockedBy(new Blocker(
                    WaitingFor.OPERATOR,
                    "The cluster worker cannot run this workflow, so nothing that was asked of it since has been done. Run every cluster worker on the newest berth that this cluster has used. Its error: "
                            + taskFailure));
        }
        if (unattendedSince != null
                && unattendedSince.plus(Progress.PATIENCE.multipliedBy(2)).isBefore(now)) {
            return progress.blockedBy(Blocker.noClusterWorker(unattendedSince));
        }
        return progress;
    }

    /** A workflow that cannot run may have requests that its memo does not show, so it never counts as finished. */
    public Optional<Progress> overrule(Optional<Progress> unfinished) {
        return unfinished
                .or(() -> Optional.ofNullable(taskFailure).map(failure -> Progress.NONE))
                .map(this::overrule);
    }
}
