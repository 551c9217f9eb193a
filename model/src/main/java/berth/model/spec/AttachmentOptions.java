package berth.model.spec;

import berth.model.csi.AccessMode;
import berth.model.csi.AccessType;
import berth.model.id.NodeId;
import berth.model.id.OwnerName;
import berth.model.text.InvalidInputException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What a user asked an attachment to be. What is absent is chosen to fit the volume. */
public record AttachmentOptions(
        NodeId node,
        @Nullable Boolean readOnly,
        @Nullable OwnerName owner,
        boolean queue,
        @Nullable Duration timeout,
        @Nullable AccessMode accessMode,
        @Nullable AccessType accessType) {
    public AttachmentOptions {
        if (timeout != null && timeout.compareTo(Duration.ZERO) <= 0) {
            throw new InvalidInputException("timeout must be longer than 0s. Leave it out for the default of 10m.");
        }
    }

    public static AttachmentOptions on(NodeId node) {
        return new AttachmentOptions(node, null, null, false, null, null, null);
    }
}
