package berth.model.rest.common;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an answer says about unfinished work. Nodes and owners have only some of these fields. */
public interface ProgressJson {
    String state();

    @Nullable
    String reason();

    default @Nullable String step() {
        return null;
    }

    default @Nullable Integer attempts() {
        return null;
    }

    default @Nullable String waitingFor() {
        return null;
    }

    default @Nullable CallErrorJson lastError() {
        return null;
    }

    default @Nullable Instant nextRetryAt() {
        return null;
    }

    default List<String> warnings() {
        return List.of();
    }

    String traceUrl();
}
