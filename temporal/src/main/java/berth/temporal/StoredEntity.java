package berth.temporal;

import berth.workflows.progress.Observation;
import io.temporal.api.common.v1.Payload;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An entity as Temporal has it, read without a worker.
 *
 * @param terminatedAt set if someone ended its workflow, which then still has its state
 * @param memo the state as it is stored, with what this version cannot read of it
 */
public record StoredEntity<T>(
        String workflowId,
        String runId,
        T state,
        boolean running,
        @Nullable Instant terminatedAt,
        Observation seen,
        Payload memo) {
    public boolean terminated() {
        return terminatedAt != null;
    }

    /** Neither deleted nor ended by itself. */
    public boolean living() {
        return running || terminated();
    }
}
