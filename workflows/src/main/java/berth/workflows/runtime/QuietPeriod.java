package berth.workflows.runtime;

import com.google.common.hash.Hashing;
import java.nio.charset.StandardCharsets;
import java.time.Duration;

/** How long a workflow is quiet before it continues as new into a run with no commands, which any later code replays. */
final class QuietPeriod {
    private static final Duration SOONEST = Duration.ofMinutes(10);
    /** Thousands that were busy together would otherwise all start over together, and crowd out requests. */
    private static final Duration SPREAD = Duration.ofHours(1);

    private QuietPeriod() {}

    /** Histories depend on it, so it must never change for an ID. */
    static Duration after(String workflowId) {
        int hash = Hashing.murmur3_32_fixed()
                .hashString(workflowId, StandardCharsets.UTF_8)
                .asInt();
        return SOONEST.plusSeconds(Math.floorMod(hash, SPREAD.toSeconds()));
    }
}
