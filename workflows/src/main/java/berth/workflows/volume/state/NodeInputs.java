package berth.workflows.volume.state;

import static java.util.Objects.requireNonNull;

import berth.model.id.NodeId;
import berth.workflows.ledger.Holding;
import berth.workflows.ledger.KnownSteps;
import berth.workflows.ledger.PlacementTerms;
import berth.workflows.ledger.SavedVolume;
import berth.workflows.step.NodeTarget;
import berth.workflows.step.VolumeOnNode;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A volume as hosts and backups are told it. */
public record NodeInputs(VolumeState state) {
    public NodeTarget target(Attachment attachment) {
        return new NodeTarget(attachment.node(), site(state.placementOf(attachment)), attachment.name());
    }

    public VolumeOnNode site(NodePlacement placement) {
        PlacementTerms terms = requireNonNull(placement.terms());
        return new VolumeOnNode(
                state.id(),
                requireNonNull(state.externalId()),
                terms.dataDir(),
                placement.bootId(),
                terms.stages(),
                state.spec().mount(),
                state.spec().credentials(),
                known(placement.node()));
    }

    public KnownSteps known(NodeId node) {
        Instant mountedFor = state.attachments().stream()
                .filter(each -> each.node().equals(node) && each.everReady())
                .map(Attachment::sentAt)
                .max(Comparator.naturalOrder())
                .orElse(null);
        return state.marks().on(node, state.uid(), mountedFor);
    }

    /** Whether the records know of the step with that mark. The memo may not show one that followed another at once. */
    public boolean knows(NodeId node, Instant mark, @Nullable String heldUid) {
        return known(node).includes(mark, heldUid)
                || state.placementOn(node)
                        .map(NodePlacement::running)
                        .filter(step -> StepLog.mayHideNextStep(step.kind()) && !mark.isBefore(step.startedAt()))
                        .isPresent();
    }

    public Holding holding(NodePlacement placement, List<Attachment> attachments) {
        return new Holding(
                saved(),
                requireNonNull(placement.terms()),
                placement.publishContext(),
                attachments.stream()
                        .map(each -> new Holding.Use(each.uid(), each.name(), each.spec(), each.sentAt()))
                        .toList());
    }

    /** For a volume that is ready. */
    public SavedVolume saved() {
        StorageState storage = state.storage();
        return new SavedVolume(
                state.id(),
                state.uid(),
                state.createdAt(),
                storage.confirmedSpec(),
                requireNonNull(storage.externalId()),
                storage.context(),
                storage.topology(),
                storage.capacityBytes(),
                storage.fileSystemLags(),
                state.safeguards().isProtected(),
                state.marks().fences());
    }
}
