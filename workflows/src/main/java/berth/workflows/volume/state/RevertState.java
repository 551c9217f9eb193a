package berth.workflows.volume.state;

import berth.model.id.VolumeId;
import berth.model.problem.Problem;
import berth.model.problem.ProblemCode;
import berth.workflows.entity.Chore;
import berth.workflows.entity.Tracked;
import berth.workflows.ledger.Disk;
import berth.workflows.message.RevertOrder;
import berth.workflows.progress.Blocker;
import berth.workflows.progress.Progress;
import berth.workflows.progress.WaitingFor;
import berth.workflows.step.StepFailure;
import berth.workflows.step.StepKind;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A volume's part in a revert: as the one that is reverted, or as the spare that gets its old disk. */
public final class RevertState extends Tracked {
    private final Chore exchange = new Chore();

    /** The last, until the next attach. */
    private @Nullable RevertOrder order;

    private @Nullable Problem refusal;

    /** The volume for whose revert this one was made, until that has taken its disk. */
    private @Nullable VolumeId spareOf;

    /** The disk that the spare was made with, once it has the other in its place. */
    private @Nullable Disk given;

    public Chore exchange() {
        return exchange;
    }

    public @Nullable RevertOrder order() {
        return order;
    }

    public @Nullable Problem refusal() {
        return refusal;
    }

    public @Nullable Disk given() {
        return given;
    }

    public boolean isSpare() {
        return spareOf != null;
    }

    public @Nullable VolumeId replaced() {
        return order == null || refusal != null ? null : order.spare();
    }

    /** Whether this volume's disk is on its way to {@code other}. */
    public boolean handsDiskTo(VolumeId other) {
        return exchange.owed() && other.equals(replaced());
    }

    /** {@code purpose} reads like "attach it". */
    public void requireNone(VolumeId id, String purpose) {
        if (exchange.owed() || spareOf != null) {
            throw ProblemCode.VOLUME_NOT_READY.refusal(
                    "Volume %s is %s. Wait until that is done, and then %s.",
                    id, spareOf == null ? "being reverted" : "part of the revert of volume " + spareOf, purpose);
        }
    }

    public Optional<Progress> progress() {
        return Optional.ofNullable(exchange.owed() ? order : null).map(asked -> {
            String task =
                    "It is being reverted to snapshot %s, whose data goes onto the disk of volume %s first. To see how far that is, or to call it off: berth explain %2$s; berth volume delete %2$s --destroy."
                            .formatted(asked.snapshot(), asked.spare());
            return exchange.retry() == null
                    ? Progress.blocked(new Blocker(WaitingFor.CREATION, task))
                    : exchange.progress(task);
        });
    }

    public void asked(RevertOrder asked) {
        order = asked;
        refusal = null;
        exchange.owe(true);
        changed();
    }

    public void ended(@Nullable Problem why) {
        exchange.succeeded();
        refusal = why;
        changed();
    }

    public void failed(StepFailure failure, Instant now) {
        exchange.failed(StepKind.REVERT, failure, now);
        changed();
    }

    /** The volume may have new data, so the same revert would no longer be a repeat. */
    public void forget() {
        exchange.owe(false);
        order = null;
        refusal = null;
    }

    public void becomeSpareOf(@Nullable VolumeId volume) {
        spareOf = volume;
    }

    public void gave(Disk disk) {
        given = disk;
        changed();
    }

    public void released() {
        spareOf = null;
        given = null;
        changed();
    }
}
