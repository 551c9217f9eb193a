package berth.workflows.volume.rules;

import static java.util.Objects.requireNonNull;

import berth.model.id.NodeId;
import berth.model.problem.ProblemCode;
import berth.model.report.RecoveryEntry;
import berth.model.text.Kebab;
import berth.workflows.effect.Fact;
import berth.workflows.entity.Phase;
import berth.workflows.ledger.Holding;
import berth.workflows.ledger.SavedVolume;
import berth.workflows.volume.plan.Conflicts;
import berth.workflows.volume.plan.PlacementRules;
import berth.workflows.volume.request.AdoptRequest;
import berth.workflows.volume.state.Attachment;
import berth.workflows.volume.state.NodeInputs;
import berth.workflows.volume.state.NodePlacement;
import berth.workflows.volume.state.VolumeState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes a host's word for what it holds of a volume. It only changes records, so nothing is unmounted. */
final class HostAdoption {
    private final VolumeState state;
    private final AdoptRequest.HostReport report;
    private final NodeId node;
    private final Instant now;
    private final List<RecoveryEntry> entries = new ArrayList<>();

    HostAdoption(VolumeState state, AdoptRequest.HostReport report, Instant now) {
        this.state = state;
        this.report = report;
        this.node = report.node().node();
        this.now = now;
    }

    /** The end of a step would be applied to records that it was not planned from. */
    void check() {
        boolean stepRuns = (state.storage().running() != null && (needsVolume() || state.phase() != Phase.READY))
                || state.placementOn(node).map(NodePlacement::running).isPresent();
        if (stepRuns && !isConfirmed()) {
            throw ProblemCode.STALE_REQUEST.refusal("A step of volume %s is still running. Report again.", state.id());
        }
    }

    List<RecoveryEntry> run() {
        Holding held = report.holding();
        if (!isConfirmed()) {
            if (held != null && !takeVolume(held.volume())) {
                return entries;
            }
            if (held != null) {
                state.revert().forget();
                state.revert().becomeSpareOf(null);
            }
            takePlacement(held);
            state.marks().reported(node, report.mark());
        }
        report.targets().keySet().stream()
                .flatMap(uid -> state.withUid(uid).stream())
                .forEach(each -> each.witnessed(report.freeze()));
        List.copyOf(state.attachments()).forEach(this::releaseIfOutdated);
        return entries;
    }

    private boolean isConfirmed() {
        Holding held = report.holding();
        String heldUid = held == null || held.releasedBy(report.fencedAt())
                ? null
                : held.volume().uid();
        return new NodeInputs(state).known(node).confirms(report.mark(), heldUid);
    }

    private boolean needsVolume() {
        Holding held = report.holding();
        return held != null
                && (state.phase() != Phase.READY
                        || !held.volume().uid().equals(state.uid())
                        || !held.volume().externalId().equals(state.externalId()));
    }

    /** False if this ID has since been given to another disk. */
    private boolean takeVolume(SavedVolume saved) {
        boolean sameDisk = saved.externalId().equals(state.externalId());
        // A revert keeps the uid, and gives the record another disk.
        boolean recordIsNewer = !(saved.uid().equals(state.uid()) && (sameDisk || state.externalId() == null))
                && saved.precedes(state.createdAt());
        if (recordIsNewer && !sameDisk) {
            tell(
                    RecoveryEntry.Kind.UNSETTLED,
                    "The host holds disk %s under this ID, which now names a newer volume. To adopt the disk, delete that volume without destroy, and freeze the cluster once more."
                            .formatted(saved.externalId()));
            return false;
        }
        if (state.phase() != Phase.READY || (needsVolume() && !recordIsNewer)) {
            String was = state.phase() == Phase.DELETING
                    ? "Its deletion is called off, since the host holds it"
                    : "It is taken up as the host has it";
            state.become(saved);
            tell(RecoveryEntry.Kind.ADOPTED, was + ", with disk " + saved.externalId() + ".");
        }
        state.storage().foundLarger(saved.spec().capacity(), saved.capacityBytes(), saved.fileSystemLags());
        saved.fences().forEach(state.marks()::fenced);
        return true;
    }

    private void takePlacement(@Nullable Holding held) {
        boolean published = state.externalId() != null
                && state.phase() != Phase.DELETED
                && PlacementRules.publishesTo(state, report.node());
        if (held == null && !published && state.placementOn(node).isEmpty()) {
            return;
        }
        NodePlacement placement = state.place(report.node());
        new VolumeEvents(state, now).learn(placement, report.node());
        for (Attachment each : state.admittedOn(placement)) {
            if (report.targets().containsKey(each.uid())) {
                continue;
            }
            each.target().set(Fact.NO);
            // One that was asked for since the restore has never reached the host.
            if (!each.sentAt().isAfter(report.mark())) {
                state.remove(each);
                tell(RecoveryEntry.Kind.DROPPED, "Attachment " + each.name() + " is gone from the host.");
            }
        }
        if (held == null) {
            placement.stage().set(Fact.NO);
            // The host cannot tell whether the controller's unpublish followed its own.
            if (placement.publishedAs() != null) {
                placement.controller().set(Fact.MAYBE);
            } else if (published
                    && placement.terms() == null
                    && state.admittedOn(placement).isEmpty()) {
                placement.adoptStray(PlacementRules.strayTerms(state, report.node()));
            }
            return;
        }
        boolean mounted = report.targets().values().stream().anyMatch(AdoptRequest.Target::mounted);
        Fact beneath = mounted ? Fact.YES : Fact.MAYBE;
        placement.unfreeze();
        placement.freeze(held.terms());
        placement.controllerPublished(held.publishContext());
        placement.controller().set(held.terms().csiNodeId() == null ? Fact.NO : beneath);
        placement.stage().set(held.terms().stages() ? beneath : Fact.NO);
        Optional.ofNullable(report.fencedAt())
                .filter(held::releasedBy)
                .ifPresent(at -> state.marks().fenced(node, at));
        held.attachments().forEach(this::adopt);
    }

    private void adopt(Holding.Use use) {
        AdoptRequest.Target target = requireNonNull(report.targets().get(use.uid()));
        Attachment attachment = state.withUid(use.uid()).orElseGet(() -> state.adopt(use, now));
        boolean known = attachment.everReady();
        attachment.adopted(target.at(), target.mounted(), now);
        if (wasFenced(attachment)) {
            return;
        }
        if (!known) {
            tell(
                    RecoveryEntry.Kind.ADOPTED,
                    "Attachment %s at %s%s."
                            .formatted(
                                    use.name(),
                                    target.at().path(),
                                    use.spec().owner() == null
                                            ? ""
                                            : ", of owner " + use.spec().owner()));
        }
        state.attachments().stream()
                .filter(other ->
                        other.onFirstAttach() && other.admitted() && Conflicts.exclude(state, other, attachment))
                .forEach(other -> state.abandon(
                        other, "The volume is held by " + attachment + ", which berth's records had lost.", null, now));
    }

    private void releaseIfOutdated(Attachment each) {
        boolean outrun = !each.target().done()
                && Conflicts.rival(state, each)
                        .filter(other -> other.target().done() && Conflicts.bothReported(each, other))
                        .isPresent();
        if (each.wanted() && each.everReady() && (wasFenced(each) || outrun)) {
            String why = outrun ? "another host's mount" : "an earlier fence";
            state.release(each, why, now);
            entries.add(new RecoveryEntry(
                    RecoveryEntry.Kind.RELEASED,
                    each.node(),
                    state.id(),
                    "Attachment " + each.name() + " gives way to " + why + "."));
        }
    }

    private boolean wasFenced(Attachment attachment) {
        Instant fencedAt = state.marks().fences().get(attachment.node());
        return fencedAt != null && !attachment.sentAt().isAfter(fencedAt);
    }

    private void tell(RecoveryEntry.Kind kind, String detail) {
        entries.add(new RecoveryEntry(kind, node, state.id(), detail));
        state.note("The host's report: " + Kebab.of(kind) + ". " + detail, node, null, now);
    }
}
