package berth.api.service.attachment;

import berth.api.service.change.ChangeContext;
import berth.api.service.change.ChangeResult;
import berth.api.service.change.ChangeSender;
import berth.api.service.change.ChangeTarget;
import berth.api.service.change.HeldUpdates;
import berth.api.service.change.WorkflowWaiter;
import berth.api.service.lookup.EntityLookup;
import berth.api.service.lookup.StoredVolumes;
import berth.model.id.AttachmentName;
import berth.model.id.ClusterId;
import berth.model.id.VolumeId;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.model.spec.AttachmentOptions;
import berth.temporal.EntityClient;
import berth.temporal.StoredEntity;
import berth.temporal.TemporalCalls;
import berth.temporal.UpdateSender;
import berth.workflows.message.OwnerClaim;
import berth.workflows.message.WorkflowIds;
import berth.workflows.progress.Progress;
import berth.workflows.volume.VolumeWorkflow;
import berth.workflows.volume.request.AttachRequest;
import berth.workflows.volume.state.VolumeState;
import berth.workflows.volume.view.AttachmentView;
import berth.workflows.volume.view.VolumeViews;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/** Sends an attach, as an Update that admission can refuse, and waits for it. */
final class Attacher {
    private static final HeldUpdates.Kind<AttachmentView> ATTACH =
            new HeldUpdates.Kind<>(VolumeWorkflow.ATTACH, AttachmentView.class);

    private static final Set<ProblemCode> MAY_BE_FROM_STALE_CACHE = EnumSet.of(
            ProblemCode.STALE_REQUEST,
            ProblemCode.UNKNOWN_PLUGIN,
            ProblemCode.NODE_DRAINING,
            ProblemCode.NODE_FENCED,
            ProblemCode.NODE_CONFLICT,
            ProblemCode.OUTSIDE_TOPOLOGY);

    private final EntityClient entities;
    private final EntityLookup lookup;
    private final ChangeSender sender;
    private final HeldUpdates updates;
    private final WorkflowWaiter waiter;
    private final OwnerOperations owners;

    Attacher(
            EntityClient entities,
            EntityLookup lookup,
            ChangeSender sender,
            WorkflowWaiter waiter,
            OwnerOperations owners) {
        this.entities = entities;
        this.lookup = lookup;
        this.sender = sender;
        this.updates = new HeldUpdates(entities, sender);
        this.waiter = waiter;
        this.owners = owners;
    }

    CompletableFuture<ChangeResult<AttachmentView>> attach(
            ChangeContext change, VolumeId volume, AttachmentName name, AttachmentOptions options) {
        ClusterId cluster = change.cluster();
        String workflowId = WorkflowIds.volume(cluster, volume);
        OwnerClaim claim = new OwnerClaim(UUID.randomUUID().toString(), volume, name, options.node());
        List<String> subjects = Stream.concat(
                        Stream.of(workflowId + "/" + name),
                        Stream.ofNullable(options.owner()).map(owner -> WorkflowIds.owner(cluster, owner)))
                .toList();
        return sender.submit(change, new ChangeTarget(ChangeTarget.Lane.OTHER, workflowId, subjects), () -> {
            checkNames(cluster, claim);
            CompletableFuture<Optional<AttachmentView>> result = options.owner() == null
                    ? accept(change, claim, options)
                    : owners.whileClaimed(change, options.owner(), claim, () -> accept(change, claim, options));
            return result.thenCompose(known -> known.map(CompletableFuture::completedFuture)
                            .orElseGet(() -> sender.background(() -> find(cluster, claim))))
                    .thenCompose(accepted -> await(change, accepted));
        });
    }

    /** Before any claim, so that a mistyped name leaves none on the owner. */
    private void checkNames(ClusterId cluster, OwnerClaim claim) {
        var unused = entities.freezes().beginRecent(cluster);
        try {
            lookup.attachFacts(cluster, claim.volume(), claim.node(), false);
        } finally {
            // A freeze explains why a name is unknown, so its refusal comes first.
            entities.freezes().requireThawed(cluster, "volume is attached");
        }
    }

    private CompletableFuture<Optional<AttachmentView>> accept(
            ChangeContext change, OwnerClaim claim, AttachmentOptions options) {
        try {
            return send(change, claim, options, false);
        } catch (Refusal refusal) {
            if (!MAY_BE_FROM_STALE_CACHE.contains(refusal.problem().code())) {
                throw refusal;
            }
            return send(change, claim, options, true);
        }
    }

    private CompletableFuture<Optional<AttachmentView>> send(
            ChangeContext change, OwnerClaim claim, AttachmentOptions options, boolean freshFacts) {
        String workflowId = WorkflowIds.volume(change.cluster(), claim.volume());
        EntityLookup.AttachFacts facts =
                lookup.attachFacts(change.cluster(), claim.volume(), options.node(), freshFacts);
        AttachRequest request = new AttachRequest(
                claim.name(),
                claim.uid(),
                options,
                facts.plugin(),
                facts.node(),
                facts.clusterContext(),
                change.stamp());
        return updates.send(change, workflowId, ATTACH, request, TemporalCalls.DEADLINE)
                .orElseThrow(() -> UpdateSender.stale(workflowId));
    }

    /** For an Update that was accepted, and whose result never came. */
    private AttachmentView find(ClusterId cluster, OwnerClaim claim) {
        return StoredVolumes.view(lookup.volume(cluster, claim.volume()))
                .attachment(claim.name())
                .orElseThrow(() -> detached(claim.volume(), claim.name()));
    }

    private CompletableFuture<ChangeResult<AttachmentView>> await(ChangeContext change, AttachmentView accepted) {
        AtomicReference<AttachmentView> lastSeen = new AtomicReference<>(accepted);
        return waiter.until(
                WorkflowIds.volume(change.cluster(), accepted.volume()),
                VolumeState.class,
                change.waitLeft(),
                evaluate(accepted),
                read -> {
                    StoredEntity<VolumeState> stored = StoredVolumes.require(change.cluster(), accepted.volume(), read);
                    Optional<AttachmentView> current =
                            new VolumeViews(stored.state(), stored.seen()).attachment(accepted.uid());
                    // A failed attachment is gone at once if another PUT of its name has come meanwhile.
                    return evaluate(lastSeen.updateAndGet(last -> current.orElse(
                            last.failing()
                                    ? last.failed()
                                    : last.as(AttachmentView.State.DETACHED, Progress.NONE, Instant.now()))));
                });
    }

    private static ChangeResult<AttachmentView> evaluate(AttachmentView attachment) {
        if (attachment.state() == AttachmentView.State.FAILED) {
            throw new AttachFailure(
                    ProblemCode.ATTACH_FAILED.refusal(
                            "Attachment %s of volume %s failed and was undone. %s",
                            attachment.name(),
                            attachment.volume(),
                            attachment.progress().reason()),
                    attachment);
        }
        if (attachment.state() == AttachmentView.State.DETACHED
                || (attachment.state() == AttachmentView.State.DETACHING && !attachment.failing())) {
            throw detached(attachment.volume(), attachment.name());
        }
        return new ChangeResult<>(attachment, attachment.state() == AttachmentView.State.ATTACHED);
    }

    private static Refusal detached(VolumeId volume, AttachmentName name) {
        return ProblemCode.ATTACHMENT_CONFLICT.refusal(
                "Attachment %s of volume %s was detached before it was ready, by a request, its owner, a drain or a fence. See which with: berth explain %s",
                name, volume, volume);
    }
}
