package berth.api.service.attachment;

import berth.api.service.change.ChangeContext;
import berth.api.service.change.ChangeResult;
import berth.api.service.change.ChangeSender;
import berth.api.service.change.WorkflowWaiter;
import berth.api.service.lookup.EntityLookup;
import berth.api.service.lookup.StoredVolumes;
import berth.model.id.AttachmentName;
import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.OwnerName;
import berth.model.id.VolumeId;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.model.spec.AttachmentOptions;
import berth.temporal.EntityClient;
import berth.temporal.Page;
import berth.temporal.StoredEntity;
import berth.temporal.TemporalCalls;
import berth.workflows.message.OwnerClaim;
import berth.workflows.message.WorkflowIds;
import berth.workflows.progress.Progress;
import berth.workflows.volume.VolumeWorkflow;
import berth.workflows.volume.request.AttachRequest;
import berth.workflows.volume.request.DetachRequest;
import berth.workflows.volume.state.VolumeState;
import berth.workflows.volume.state.VolumeUsage;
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
import org.jspecify.annotations.Nullable;

/** Attachments. An attach is an Update, which admission can refuse; a detach is a Signal, which nothing can. */
public final class AttachmentOperations {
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
    private final WorkflowWaiter waiter;
    private final OwnerOperations owners;

    /** An absent field matches every attachment. */
    public record Filter(@Nullable NodeId node, @Nullable OwnerName owner, AttachmentView.@Nullable State state) {
        public static final Filter ALL = new Filter(null, null, null);

        boolean matches(AttachmentView attachment) {
            return (node == null || node.equals(attachment.spec().node()))
                    && (owner == null || owner.equals(attachment.spec().owner()))
                    && (state == null || state == attachment.state());
        }
    }

    public AttachmentOperations(
            EntityClient entities,
            EntityLookup lookup,
            ChangeSender sender,
            WorkflowWaiter waiter,
            OwnerOperations owners) {
        this.entities = entities;
        this.lookup = lookup;
        this.sender = sender;
        this.waiter = waiter;
        this.owners = owners;
    }

    public AttachmentView get(ClusterId cluster, VolumeId volume, AttachmentName name) {
        return StoredVolumes.view(lookup.volume(cluster, volume))
                .attachment(name)
                .orElseThrow(() -> ProblemCode.UNKNOWN_ATTACHMENT.refusal(
                        "Volume %s has no attachment %s. See those that it has with: berth volume status %s",
                        volume, name, volume));
    }

    /** In the order of their volumes and names. */
    public Page<AttachmentView> list(ClusterId cluster, Filter filter, int limit, @Nullable String after) {
        return new AttachmentLister(entities, cluster, filter).page(limit, after);
    }

    public CompletableFuture<ChangeResult<AttachmentView>> put(
            ChangeContext change, VolumeId volume, AttachmentName name, AttachmentOptions options) {
        OwnerClaim claim = new OwnerClaim(UUID.randomUUID().toString(), volume, name, options.node());
        return sender.submit(change, () -> {
            entities.freezes().requireThawed(change.cluster(), "volume is attached");
            AttachmentView accepted = claimAndAccept(change, claim, options);
            AtomicReference<AttachmentView> lastSeen = new AtomicReference<>(accepted);
            return waiter.until(
                    WorkflowIds.volume(change.cluster(), volume),
                    VolumeState.class,
                    change.maxWait(),
                    evaluateAttach(accepted),
                    read -> {
                        StoredEntity<VolumeState> stored = StoredVolumes.require(change.cluster(), volume, read);
                        Optional<AttachmentView> current =
                                new VolumeViews(stored.state(), stored.seen()).attachment(accepted.uid());
                        // A failed attachment is gone at once if another PUT of its name has come meanwhile.
                        return evaluateAttach(lastSeen.updateAndGet(last -> current.orElse(
                                last.failing()
                                        ? last.failed()
                                        : last.as(AttachmentView.State.DETACHED, Progress.NONE, Instant.now()))));
                    });
        });
    }

    /** The value is empty if there was no such attachment, or it was gone before it could be read. */
    public CompletableFuture<ChangeResult<Optional<AttachmentView>>> delete(
            ChangeContext change, VolumeId volume, AttachmentName name, @Nullable String uid, boolean force) {
        String workflowId = WorkflowIds.volume(change.cluster(), volume);
        return sender.submit(change, () -> {
            DetachRequest request = new DetachRequest(name, uid, change.stamp());
            VolumeWorkflow workflow = entities.running(VolumeWorkflow.class, workflowId);
            // Send the detach before reading: it must also stop an attach that no read shows yet.
            boolean delivered = force
                    ? sender.command(workflowId, () -> workflow.force(request))
                    : TemporalCalls.ifRunning(() -> workflow.detach(request));
            Optional<StoredEntity<VolumeState>> first =
                    StoredVolumes.present(entities.read(workflowId, VolumeState.class));
            if (first.isPresent() && !delivered) {
                throw ChangeSender.stale(workflowId);
            }
            if (first.isEmpty()) {
                lookup.requireCluster(change.cluster());
            }
            DetachTracker tracker =
                    new DetachTracker(first.map(found -> new VolumeUsage(found.state()).coveredBy(request))
                            .orElse(List.of()));
            return waiter.until(
                    workflowId, VolumeState.class, change.maxWait(), tracker.evaluate(first), tracker::evaluate);
        });
    }

    private AttachmentView claimAndAccept(ChangeContext change, OwnerClaim claim, AttachmentOptions options) {
        if (options.owner() == null) {
            return accept(change, claim, options);
        }
        // Look up the volume and node first, so that a mistyped name leaves no claim on the owner.
        lookup.attachFacts(change.cluster(), claim.volume(), options.node(), false);
        return owners.whileClaimed(change, options.owner(), claim, () -> accept(change, claim, options));
    }

    private AttachmentView accept(ChangeContext change, OwnerClaim claim, AttachmentOptions options) {
        try {
            return send(change, claim, options, false);
        } catch (Refusal refusal) {
            if (!MAY_BE_FROM_STALE_CACHE.contains(refusal.problem().code())) {
                throw refusal;
            }
            return send(change, claim, options, true);
        }
    }

    private AttachmentView send(ChangeContext change, OwnerClaim claim, AttachmentOptions options, boolean freshFacts) {
        String workflowId = WorkflowIds.volume(change.cluster(), claim.volume());
        EntityLookup.AttachFacts facts =
                lookup.attachFacts(change.cluster(), claim.volume(), options.node(), freshFacts);
        VolumeWorkflow workflow = entities.running(VolumeWorkflow.class, workflowId);
        return sender.update(
                        workflowId,
                        () -> workflow.attach(new AttachRequest(
                                claim.name(),
                                claim.uid(),
                                options,
                                facts.plugin(),
                                facts.node(),
                                facts.clusterContext(),
                                change.stamp())))
                .orElseThrow(() -> ChangeSender.stale(workflowId));
    }

    private static ChangeResult<AttachmentView> evaluateAttach(AttachmentView attachment) {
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
            throw ProblemCode.ATTACHMENT_CONFLICT.refusal(
                    "Attachment %s of volume %s was detached before it was ready, by a DELETE, its owner, a drain or a fence. See which with: berth explain %s",
                    attachment.name(), attachment.volume(), attachment.volume());
        }
        return new ChangeResult<>(attachment, attachment.state() == AttachmentView.State.ATTACHED);
    }

    /** Follows the attachments that a DELETE began with, and not a later one of the same name. */
    private static final class DetachTracker {
        private final List<String> uids;
        private volatile @Nullable AttachmentView lastSeen;

        DetachTracker(List<String> uids) {
            this.uids = uids;
        }

        ChangeResult<Optional<AttachmentView>> evaluate(Optional<StoredEntity<VolumeState>> read) {
            Optional<StoredEntity<VolumeState>> volume = StoredVolumes.present(read);
            Optional<AttachmentView> left = volume.flatMap(found -> uids.stream()
                    .flatMap(uid -> new VolumeViews(found.state(), found.seen()).attachment(uid).stream())
                    .findFirst());
            if (left.isEmpty()) {
                return new ChangeResult<>(
                        Optional.ofNullable(lastSeen)
                                .map(last -> last.as(AttachmentView.State.DETACHED, Progress.NONE, Instant.now())),
                        true);
            }
            AttachmentView view = left.get();
            lastSeen = view;
            // The Signal is stored, though no worker has processed it yet.
            return new ChangeResult<>(
                    Optional.of(
                            view.state() == AttachmentView.State.DETACHING
                                    ? view
                                    : view.as(
                                            AttachmentView.State.DETACHING,
                                            volume.orElseThrow().seen().overrule(Progress.NONE),
                                            Instant.now())),
                    false);
        }
    }
}
