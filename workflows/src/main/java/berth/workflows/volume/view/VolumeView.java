package berth.workflows.volume.view;

import berth.model.csi.Segments;
import berth.model.id.AttachmentName;
import berth.model.id.ExternalVolumeId;
import berth.model.id.VolumeId;
import berth.model.spec.VolumeSpec;
import berth.workflows.entity.EarlierExecution;
import berth.workflows.entity.Phase;
import berth.workflows.progress.Progress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A volume as users see it. Show {@code spec}'s secrets masked, and its flags as {@code shownFlags()} has them.
 *
 * @param name what CreateVolume was told, unless the volume was registered
 * @param context the driver's, or for a registered volume the user's
 * @param capacityBytes 0 if unknown
 * @param settled nothing is left to do but for its attachments
 */
public record VolumeView(
        VolumeId id,
        String uid,
        boolean isProtected,
        VolumeSpec spec,
        @Nullable ExternalVolumeId externalId,
        @Nullable String name,
        Map<String, String> context,
        Phase state,
        long capacityBytes,
        List<Segments> accessibleTopology,
        List<AttachmentView> attachments,
        boolean settled,
        Progress progress,
        List<String> warnings,
        @Nullable VolumeId replaced,
        @Nullable EarlierExecution stepsIn) {
    /** The newest of that name: an older one may still be detaching. */
    public Optional<AttachmentView> attachment(AttachmentName attachmentName) {
        return attachments.stream()
                .filter(each -> each.name().equals(attachmentName))
                .reduce((older, newer) -> newer);
    }

    /** That of its first abnormal attachment. */
    public Optional<MountCondition> condition() {
        return attachments.stream()
                .flatMap(each -> Stream.ofNullable(each.condition())
                        .map(found -> new MountCondition(
                                "Attachment %s on node %s: %s"
                                        .formatted(each.name(), each.spec().node(), found.message()),
                                found.since())))
                .findFirst();
    }

    /** Whether anything is in progress, its attachments included. */
    public boolean busy() {
        return !settled
                || attachments.stream()
                        .anyMatch(each -> each.state() == AttachmentView.State.ATTACHING
                                || each.state() == AttachmentView.State.DETACHING);
    }

    public VolumeView withProgress(Progress other) {
        return new VolumeView(
                id,
                uid,
                isProtected,
                spec,
                externalId,
                name,
                context,
                state,
                capacityBytes,
                accessibleTopology,
                attachments,
                settled,
                other,
                warnings,
                replaced,
                stepsIn);
    }
}
