package berth.api.service;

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
import berth.workflows.progress.Progress;
import berth.workflows.protocol.WorkflowIds;
import berth.workflows.volume.VolumeWorkflow;
import berth.workflows.volume.request.AttachRequest;
import berth.workflows.volume.request.DetachRequest;
import berth.workflows.volume.state.VolumeState;
import berth.workflows.volume.view.AttachmentView;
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
public final class Attachments {
    private static final Set<ProblemCode> MAY_REST_ON_OLD_FACTS = EnumSet.of(
            ProblemCode.STALE_REQUEST,
            ProblemCode.UNKNOWN_PLUGIN,
            ProblemCode.NODE_DRAINING,
            ProblemCode.NODE_FENCED,
            ProblemCode.OUTSIDE_TOPOLOGY);

    private final EntityClient entities;
    private final Directory directory;
    private final Changes changes;
    private final Waits waits;
    private final Owners owners;

    /** What is absent matches all. */
    public record Filter(@Nullable NodeId node, @Nullable OwnerName owner, AttachmentView.@Nullable State state) {
        public static final Filter ALL = new Filter(null, null, null);

        boolean matches(AttachmentView attachment) {
            return (node == null || node.equals(attachment.spec().node()))
                    && (owner == null || owner.equals(attachment.spec().owner()))
                    && (state == null || state == attachment.state());
        }
    }

    Attachments(EntityClient entities, Directory directory, Changes changes, Waits waits, Owners owners) {
        this.entities = entities;
        this.directory = directory;
        this.changes = changes;
        this.waits = waits;
        this.owners = owners;
    }

    public AttachmentView get(ClusterId cluster, VolumeId volume, AttachmentName name) {
        return Volumes.view(directory.volume(cluster, volume))
                .attachment(name)
                .orElseThrow(() -> ProblemCode.UNKNOWN_ATTACHMENT.refusal(
                        "Volume %s has no attachment %s. See those that it has with: berth volume status %s",
                        volume, name, volume));
    }

    /** In the order of their volumes and names. */
    public Page<AttachmentView> list(ClusterId cluster, Filter filter, int limit, @Nullable String after) {
        return new AttachmentLister(entities, cluster, filter).page(limit, after);
    }

    public CompletableFuture<Answer<AttachmentView>> put(
            Change change, VolumeId volume, AttachmentName name, AttachmentOptions wish) {
        OwnerClaim claim = new OwnerClaim(UUID.randomUUID().toString(), volume, name, wish.node());
        return changes.submit(() -> {
            AttachmentView accepted = claimAndAccept(change, claim, wish);
            AtomicReference<AttachmentView> lastSeen = new AtomicReference<>(accepted);
            return waits.until(
                    WorkflowIds.volume(change.cluster(), volume),
                    VolumeState.class,
                    change.patience(),
                    judgeAttach(accepted),
                    read -> {
                        StoredEntity<VolumeState> stored = Directory.requireVolume(change.cluster(), volume, read);
                        Optional<AttachmentView> current = stored.state().attachment(accepted.uid(), stored.seen());
                        // A failed attachment is gone at once if another PUT of its name has come meanwhile.
                        return judgeAttach(lastSeen.updateAndGet(last -> current.orElse(
                                last.failing()
                                        ? last.failed()
                                        : last.as(AttachmentView.State.DETACHED, Progress.NONE, Instant.now()))));
                    });
        });
    }

    /** The value is empty if there was no such attachment, or it was gone before it could be read. */
    public CompletableFuture<Answer<Optional<AttachmentView>>> delete(
            Change change, VolumeId volume, AttachmentName name, @Nullable String uid, boolean force) {
        String workflowId = WorkflowIds.volume(change.cluster(), volume);
        return changes.submit(() -> {
            DetachRequest request = new DetachRequest(name, uid, change.stamp());
            VolumeWorkflow workflow = entities.running(VolumeWorkflow.class, workflowId);
            // The detach goes first, whatever a read would show: it also stops an attach that is still on its way.
            boolean delivered = force
                    ? changes.command(workflowId, () -> workflow.force(request))
                    : TemporalCalls.ifRunning(() -> workflow.detach(request));
            Optional<StoredEntity<VolumeState>> first = Directory.present(entities.read(workflowId, VolumeState.class));
            if (first.isPresent() && !delivered) {
                throw Changes.stale(workflowId);
            }
            Detaching detaching = new Detaching(
                    first.map(found -> found.state().coveredBy(request)).orElse(List.of()));
            return waits.until(
                    workflowId, VolumeState.class, change.patience(), detaching.judge(first), detaching::judge);
        });
    }

    private AttachmentView claimAndAccept(Change change, OwnerClaim claim, AttachmentOptions wish) {
        if (wish.owner() == null) {
            return accept(change, claim, wish);
        }
        // First, so that a mistyped name leaves no claim behind.
        directory.scene(change.cluster(), claim.volume(), wish.node(), false);
        return owners.whileClaimed(change, wish.owner(), claim, () -> accept(change, claim, wish));
    }

    private AttachmentView accept(Change change, OwnerClaim claim, AttachmentOptions wish) {
        try {
            return send(change, claim, wish, false);
        } catch (Refusal refusal) {
            if (!MAY_REST_ON_OLD_FACTS.contains(refusal.problem().code())) {
                throw refusal;
            }
            return send(change, claim, wish, true);
        }
    }

    private AttachmentView send(Change change, OwnerClaim claim, AttachmentOptions wish, boolean freshFacts) {
        String workflowId = WorkflowIds.volume(change.cluster(), claim.volume());
        Directory.Scene scene = directory.scene(change.cluster(), claim.volume(), wish.node(), freshFacts);
        VolumeWorkflow workflow = entities.running(VolumeWorkflow.class, workflowId);
        return changes.update(
                        workflowId,
                        () -> workflow.attach(new AttachRequest(
                                claim.name(),
                                claim.uid(),
                                wish,
                                scene.plugin(),
                                scene.node(),
                                scene.surroundings(),
                                change.stamp())))
                .orElseThrow(() -> Changes.stale(workflowId));
    }

    private static Answer<AttachmentView> judgeAttach(AttachmentView attachment) {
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
        return new Answer<>(attachment, attachment.state() == AttachmentView.State.ATTACHED);
    }

    /** Follows the attachments that a DELETE began with, and not a later one of the same name. */
    private static final class Detaching {
        private final List<String> uids;
        private volatile @Nullable AttachmentView lastSeen;

        Detaching(List<String> uids) {
            this.uids = uids;
        }

        Answer<Optional<AttachmentView>> judge(Optional<StoredEntity<VolumeState>> read) {
            Optional<StoredEntity<VolumeState>> volume = Directory.present(read);
            Optional<AttachmentView> left = volume.flatMap(found -> uids.stream()
                    .flatMap(uid -> found.state().attachment(uid, found.seen()).stream())
                    .findFirst());
            if (left.isEmpty()) {
                return new Answer<>(
                        Optional.ofNullable(lastSeen)
                                .map(last -> last.as(AttachmentView.State.DETACHED, Progress.NONE, Instant.now())),
                        true);
            }
            AttachmentView view = left.get();
            lastSeen = view;
            // The Signal is stored, though no worker has processed it yet.
            return new Answer<>(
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
