package berth.workflows.progress;

import berth.workflows.step.Callee;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What Temporal knows of a workflow beyond its memo.
 *
 * @param unattendedSince since when it has had something to do that no cluster worker has taken
 */
public record Observation(
        Instant now,
        List<PendingActivity> pending,
        @Nullable Instant unattendedSince) {
    public static Observation at(Instant now) {
        return new Observation(now, List.of(), null);
    }

    public Optional<PendingActivity> on(String queue) {
        return pending.stream()
                .filter(activity -> activity.queue().equals(queue))
                .findFirst();
    }

    /** Nothing unfinished moves without a cluster worker, whatever else it waits for. */
    public Progress overrule(Progress progress) {
        boolean unattended = unattendedSince != null
                && unattendedSince.plus(Progress.PATIENCE.multipliedBy(2)).isBefore(now);
        return unattended && unattendedSince != null
                ? progress.heldBy(Callee.noClusterWorker(unattendedSince))
                : progress;
    }
}
