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
import berth.model.spec.AttachmentOptions;
import berth.temporal.EntityClient;
import berth.temporal.Page;
import berth.workflows.volume.view.AttachmentView;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Attachments. */
public final class AttachmentOperations {
    private final EntityClient entities;
    private final EntityLookup lookup;
    private final Attacher attacher;
    private final Detacher detacher;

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
        this.attacher = new Attacher(entities, lookup, sender, waiter, owners);
        this.detacher = new Detacher(entities, lookup, sender, waiter);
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
        return attacher.attach(change, volume, name, options);
    }

    /** The value is empty if there was no such attachment, or it was gone before it could be read. */
    public CompletableFuture<ChangeResult<Optional<AttachmentView>>> delete(
            ChangeContext change, VolumeId volume, AttachmentName name, @Nullable String uid, boolean force) {
        return detacher.detach(change, volume, name, uid, force);
    }
}
