package berth.core.volume;

import berth.core.csi.AccessMode;
import berth.core.csi.AccessType;
import berth.core.id.NodeId;
import berth.core.id.OwnerName;
import berth.core.text.InvalidInputException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A user's words for an attachment. What is absent is chosen to fit the volume. */
public record AttachmentWish(
        NodeId node,
        @Nullable Boolean readOnly,
        @Nullable OwnerName owner,
        boolean queue,
        @Nullable Duration timeout,
        @Nullable AccessMode accessMode,
        @Nullable AccessType accessType) {
    public AttachmentWish {
        if (timeout != null && timeout.compareTo(Duration.ZERO) <= 0) {
            throw new InvalidInputException("timeout must be longer than 0s. Leave it out for the default of 10m.");
        }
    }

    public static AttachmentWish on(NodeId node) {
        return new AttachmentWish(node, null, null, false, null, null, null);
    }
}
