package berth.workflows.volume.rules;

import static java.util.Objects.requireNonNull;

import berth.model.id.VolumeId;
import berth.model.problem.ProblemCode;
import berth.model.spec.VolumeSpec;
import berth.workflows.activity.ActivityLink;
import berth.workflows.activity.Step;
import berth.workflows.entity.Phase;
import berth.workflows.ledger.Disk;
import berth.workflows.ledger.SavedVolume;
import berth.workflows.message.Message;
import berth.workflows.message.RevertCall;
import berth.workflows.message.RevertOrder;
import berth.workflows.step.StepKind;
import berth.workflows.volume.plan.Planner;
import berth.workflows.volume.state.NodeInputs;
import berth.workflows.volume.state.RevertState;
import berth.workflows.volume.state.StorageState;
import berth.workflows.volume.state.VolumeState;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * The rules of a revert. The spare takes the old disk before the volume lets go of it, so at every moment some record
 * has that disk, and nothing deletes it.
 */
public final class Reverts {
    private static final ActivityLink<?, RevertCall, ?> REVERT =
            ActivityLink.inCluster(StepKind.REVERT, cluster -> cluster::revert);

    private final VolumeState state;
    private final RevertState revert;
    private final Instant now;

    public Reverts(VolumeState state, Instant now) {
        this.state = state;
        this.revert = state.revert();
        this.now = now;
    }

    public void check(RevertOrder order) {
        order.stamp().requireFresh(now);
        if (repeats(order)) {
            return;
        }
        state.requireAlive();
        revert.requireNone(state.id(), "revert it");
        SpecChanges.requireDetached(state, "revert it");
        state.safeguards().dependants().requireNone("volume " + state.id());
        if (state.phase() != Phase.READY
                || new Planner().owed(state).findAny().isPresent()
                || state.runningSteps().findAny().isPresent()) {
            throw ProblemCode.VOLUME_NOT_READY.refusal(
                    "Volume %s has a change under way. See it with berth explain %1$s, and revert it afterwards.",
                    state.id());
        }
    }

    /** Returns the volume that has, or will have, the data that is replaced. */
    public VolumeId ask(RevertOrder order) {
        state.askedBy(order.stamp());
        if (!repeats(order)) {
            revert.asked(order);
            state.note(
                    "Asked to revert to snapshot " + order.snapshot(),
                    null,
                    order.stamp().by(),
                    now);
        }
        return requireNonNull(revert.replaced());
    }

    /** On the spare. */
    public void checkExchange(RevertOrder order) {
        if (!order.uid().equals(state.uid())
                || !revert.isSpare()
                || state.phase() != Phase.READY
                || state.runningSteps().findAny().isPresent()) {
            throw ProblemCode.STALE_REQUEST.refusal("Volume %s is not ready to give up its disk.", state.id());
        }
    }

    /** On the spare. Returns the disk that it was made with. */
    public Disk exchange(RevertOrder order, SavedVolume old) {
        if (revert.given() == null) {
            StorageState storage = state.storage();
            revert.gave(new Disk(
                    requireNonNull(storage.externalId()),
                    storage.capacityBytes(),
                    storage.context(),
                    storage.topology(),
                    order.growsFileSystem()));
            VolumeSpec spec = old.spec().forSafekeeping(old.externalId());
            take(
                    spec,
                    new Disk(
                            old.externalId(), old.capacityBytes(), old.context(), old.topology(), old.fileSystemLags()),
                    old.isProtected());
            state.note(
                    "Took the data that the revert of volume " + old.id() + " replaces",
                    null,
                    order.stamp().by(),
                    now);
        }
        return requireNonNull(revert.given());
    }

    Optional<Step> begin() {
        return revert.exchange()
                .begin(
                        now,
                        (window, retry) -> REVERT.step(
                                new RevertCall(
                                        window,
                                        state.cluster(),
                                        requireNonNull(revert.order()),
                                        new NodeInputs(state).saved()),
                                state.plugin(),
                                null,
                                retry));
    }

    void succeeded(RevertCall call, RevertCall.Outcome outcome) {
        Disk disk = outcome.disk();
        boolean wanted = revert.exchange().owed();
        revert.ended(outcome.refusal());
        if (disk == null) {
            state.note("The revert failed: " + requireNonNull(outcome.refusal()).detail(), null, null, now);
            return;
        }
        state.send(new Message.RevertDone(call.order().spare()));
        if (wanted) {
            take(state.spec(), disk, state.safeguards().isProtected());
            state.note(
                    "Reverted to snapshot %s; the data before is volume %s"
                            .formatted(call.order().snapshot(), call.order().spare()),
                    null,
                    null,
                    now);
        }
    }

    /** The record counts as new from now, so that a host's word of the other disk is known for older. */
    private void take(VolumeSpec spec, Disk disk, boolean isProtected) {
        state.become(new SavedVolume(
                state.id(),
                state.uid(),
                now,
                spec,
                disk.externalId(),
                disk.context(),
                disk.topology(),
                disk.capacityBytes(),
                disk.fileSystemLags(),
                isProtected,
                Map.of()));
        state.autoGrowth().rearm();
    }

    /** A name may have passed to another snapshot. */
    private boolean repeats(RevertOrder order) {
        RevertOrder last = revert.order();
        return last != null
                && revert.refusal() == null
                && Objects.equals(last.spec().source(), order.spec().source());
    }
}
