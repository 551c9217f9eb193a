package berth.workflows.ledger;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which of its steps on one host a volume's records know of. A step's mark is the time at which it was scheduled, and
 * the host keeps that of the last one that it acted on. Records that do not know that mark are older than the host's.
 *
 * @param confirmed the last step that the host answered
 * @param unanswered the later ones, on which it may have acted
 * @param floor steps up to then were for an earlier volume of this ID, or are no longer kept
 */
public record KnownSteps(
        String volumeUid,
        @Nullable Instant confirmed,
        List<Instant> unanswered,
        @Nullable Instant floor) {
    public KnownSteps {
        unanswered = List.copyOf(unanswered);
    }

    /** {@code heldUid} is that of the volume that the host holds under this ID, if it holds one. */
    public boolean includes(Instant mark, @Nullable String heldUid) {
        return confirms(mark, heldUid) || unanswered.contains(mark);
    }

    /** Whether the records also know how that step ended. */
    public boolean confirms(Instant mark, @Nullable String heldUid) {
        boolean belowFloor = floor != null && !mark.isAfter(floor) && (heldUid == null || heldUid.equals(volumeUid));
        return belowFloor || (confirmed != null && !mark.isAfter(confirmed));
    }
}
