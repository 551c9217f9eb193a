package berth.workflows.progress;

import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An activity as Temporal sees it now. Its attempts are in no history until the round ends.
 *
 * @param queue the task queue
 * @param finished how many of its calls are confirmed
 * @param since when the current attempt was scheduled or, if it is running, started
 */
public record PendingActivity(
        StepKind kind,
        String queue,
        int attempt,
        int finished,
        boolean running,
        Instant since,
        @Nullable StepFailure lastFailure) {}
