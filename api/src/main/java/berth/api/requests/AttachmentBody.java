package berth.api.requests;

import berth.api.answers.AttachmentJson;
import berth.api.json.AnsweredWith;
import berth.api.json.Doc;
import berth.model.csi.AccessMode;
import berth.model.csi.AccessType;
import berth.model.id.NodeId;
import berth.model.id.OwnerName;
import berth.model.spec.AttachmentOptions;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The body of a PUT of an attachment. */
@AnsweredWith(AttachmentJson.class)
public record AttachmentBody(
        NodeId node,
        @Nullable Boolean readOnly,

        @Doc("Releasing this owner, or its lease running out, detaches the attachment.") @Nullable
        OwnerName owner,

        @Doc("Wait for the volume's holder to leave, instead of a 409.") @Nullable
        Boolean queue,

        @Doc("How long to try before undoing the attach: 10m, or no limit when queued.") @Nullable
        Duration timeout,

        @Doc("Picks among the volume's capabilities.") @Nullable
        AccessMode accessMode,

        @Doc("Picks among the volume's capabilities.") @Nullable
        AccessType accessType) {

    public AttachmentOptions toWish() {
        return new AttachmentOptions(
                node, readOnly, owner, Boolean.TRUE.equals(queue), timeout, accessMode, accessType);
    }
}
