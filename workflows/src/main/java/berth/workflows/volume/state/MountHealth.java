package berth.workflows.volume.state;

import berth.workflows.entity.Tracked;
import berth.workflows.info.MountFinding;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What an attachment's node has said of its mount, and the repair that this calls for. */
public final class MountHealth extends Tracked {
    private @Nullable Instant mountedAt;
    private @Nullable Instant restoredAt;

    /** It can arrive before the answer of the step that made its mount, or after the next mount's. */
    private @Nullable MountFinding finding;

    private @Nullable Instant abnormalSince;
    private boolean unhandled;
    private boolean mustUnpublish;

    public @Nullable Instant mountedAt() {
        return mountedAt;
    }

    public @Nullable Instant restoredAt() {
        return restoredAt;
    }

    /** The last finding about the present mount. */
    public Optional<MountFinding> finding() {
        return Optional.ofNullable(finding).filter(last -> Objects.equals(last.mountedAt(), mountedAt));
    }

    public @Nullable Instant abnormalSince() {
        return abnormalSince;
    }

    /** A driver takes a dead mount for a good one, so it is unpublished before it is published again. */
    public boolean mustUnpublish() {
        return mustUnpublish;
    }

    public void found(MountFinding latest, Instant now) {
        boolean goesOn =
                finding != null && finding.message() != null && Objects.equals(finding.mountedAt(), latest.mountedAt());
        abnormalSince = latest.message() == null ? null : goesOn ? abnormalSince : now;
        finding = latest;
        unhandled = true;
        changed();
    }

    /** Gives each finding about the present mount once. */
    public Optional<MountFinding> takeFinding() {
        Optional<MountFinding> taken = finding().filter(last -> unhandled);
        unhandled &= taken.isEmpty();
        return taken;
    }

    public void dead() {
        mustUnpublish = true;
    }

    public void unpublished() {
        mustUnpublish = false;
    }

    void mounted(@Nullable Instant at, boolean again, Instant now) {
        // A worker that restarted in mid-repair may give the new mount the old one's name.
        boolean repaired =
                !unhandled && finding().filter(MountFinding::lostTarget).isPresent();
        finding = repaired ? null : finding;
        if (again && (repaired || at == null || !at.equals(mountedAt))) {
            restoredAt = now;
        }
        mountedAt = at;
    }
}
