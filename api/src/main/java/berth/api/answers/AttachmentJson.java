package berth.api.answers;

import berth.api.json.Doc;
import berth.model.csi.AccessMode;
import berth.model.csi.AccessType;
import berth.model.id.AttachmentName;
import berth.model.id.NodeId;
import berth.model.id.OwnerName;
import berth.model.id.VolumeId;
import berth.model.spec.AttachmentSpec;
import berth.workflows.progress.Progress;
import berth.workflows.progress.WaitingFor;
import berth.workflows.volume.view.AttachmentView;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An attachment as the API answers it. */
public record AttachmentJson(
        AttachmentName name,

        @Doc("Tells this attachment from an earlier or later one of the same name.")
        String uid,

        VolumeId volume,
        NodeId node,
        boolean readOnly,
        @Nullable OwnerName owner,
        AccessMode accessMode,
        AccessType accessType,
        boolean queue,
        @Nullable Duration timeout,
        AttachmentView.State state,
        @Doc("When it entered its state.") Instant since,

        @Doc("Where it is on the node, once attached. It never changes.") @Nullable
        String path,

        @Doc("The CSI call that is due or running.") @Nullable
        String step,

        @Nullable Integer attempts,
        @Nullable WaitingFor waitingFor,

        @Doc("What holds it up, or why it failed.") @Nullable
        String reason,

        @Nullable CallErrorJson lastError,
        @Nullable Instant nextRetryAt,
        List<String> warnings,

        @Doc("Its volume's workflow in the Temporal web UI.")
        String traceUrl) {

    public static AttachmentJson of(AttachmentView attachment, String traceUrl) {
        AttachmentSpec spec = attachment.spec();
        Progress progress = attachment.progress();
        return new AttachmentJson(
                attachment.name(),
                attachment.uid(),
                attachment.volume(),
                spec.node(),
                spec.readOnly(),
                spec.owner(),
                spec.capability().accessMode(),
                spec.capability().accessType(),
                spec.queue(),
                spec.timeout(),
                attachment.state(),
                attachment.since(),
                attachment.path(),
                progress.step(),
                progress.step() == null ? null : progress.attempts(),
                progress.waitingFor(),
                progress.reason(),
                CallErrorJson.of(progress.lastError()),
                progress.nextRetryAt(),
                attachment.warnings(),
                traceUrl);
    }
}
