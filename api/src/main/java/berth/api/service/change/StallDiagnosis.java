package berth.api.service.change;

import berth.model.id.ClusterId;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.temporal.EntityClient;
import berth.temporal.Liveness;
import berth.temporal.RecentReads;
import berth.temporal.TemporalCalls;
import berth.workflows.step.TaskQueues;
import java.time.Duration;
import java.util.Optional;

/** Finds out why a change got no answer: Temporal, a missing worker, the workflow itself, or load. */
final class StallDiagnosis {
    /** Keeps a 503 within 10 s of its request. */
    private static final Duration LIMIT = Duration.ofMillis(800);

    /** Shorter than a change waits, so that a worker which died as it was sent shows as gone. */
    private static final Duration SILENCE = Liveness.INTERVAL.multipliedBy(2).plusSeconds(1);

    private final EntityClient entities;
    private final RecentReads<ClusterId, Liveness> workers = new RecentReads<>(Duration.ofSeconds(2));
    private final RecentReads<String, Optional<String>> failures = new RecentReads<>(Duration.ofSeconds(2));

    StallDiagnosis(EntityClient entities) {
        this.entities = entities;
    }

    Refusal of(ClusterId cluster, String workflowId) {
        try {
            return ProblemCode.UNAVAILABLE.refusal("%s", TemporalCalls.within(LIMIT, () -> cause(cluster, workflowId)));
        } catch (Refusal temporalUnavailable) {
            return temporalUnavailable;
        }
    }

    private String cause(ClusterId cluster, String workflowId) {
        Liveness live = workers.get(
                cluster,
                () -> TemporalCalls.within(LIMIT.dividedBy(2), () -> Liveness.of(entities.client(), cluster, SILENCE)));
        if (!live.alive(TaskQueues.cluster(cluster))) {
            return "No cluster worker runs in cluster " + cluster + ". Start one with: berth worker cluster";
        }
        return failures.get(
                        workflowId,
                        () -> entities.read(workflowId, Object.class)
                                .map(found -> found.seen().taskFailure()))
                .map(failure -> "The cluster worker cannot run workflow " + workflowId + ": " + failure)
                .orElse(
                        live.known()
                                ? "A cluster worker runs, but took nothing up in time. It or Temporal is overloaded, or it is just starting. Send the request again."
                                : "No cluster worker took the request up in time. Check that one runs: berth worker cluster");
    }
}
