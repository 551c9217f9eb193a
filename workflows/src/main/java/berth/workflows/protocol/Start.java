package berth.workflows.protocol;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The input of an entity's run.
 *
 * @param state absent for a volume or snapshot whose first request has yet to arrive
 * @param continued the run before this one handed the state over, with the memo already written
 * @param terminatedAt set when the state comes from the memo of a run that someone terminated
 */
public record Start<T>(
        @Nullable T state, boolean continued, @Nullable Instant terminatedAt) {
    public static <T> Start<T> fresh(@Nullable T state) {
        return new Start<>(state, false, null);
    }
}
