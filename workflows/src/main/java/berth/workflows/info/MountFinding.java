package berth.workflows.info;

import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a node's worker sees of one attachment's mounts. It is sent only when that changes.
 *
 * @param mountedAt as the step that made the mount answered it
 * @param message what is abnormal, whether or not berth can repair it
 */
public record MountFinding(
        @Nullable Instant mountedAt,
        Fault target,
        Fault stage,
        @Nullable String message) {
    /** The faults that berth repairs. */
    public enum Fault {
        @JsonEnumDefaultValue
        NONE,
        GONE,
        /** In the mount table, and answering with an error. */
        DEAD
    }

    public static MountFinding normal(@Nullable Instant mountedAt) {
        return new MountFinding(mountedAt, Fault.NONE, Fault.NONE, null);
    }

    /** Whether the target has to be published again. */
    public boolean lostTarget() {
        return target != Fault.NONE || stage == Fault.DEAD;
    }
}
