package berth.model.spec;

import berth.model.csi.Capability;
import berth.model.id.NodeId;
import berth.model.id.OwnerName;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** An attachment's settings, with all choices made. */
public record AttachmentSpec(
        NodeId node,
        boolean readOnly,
        @Nullable OwnerName owner,
        boolean queue,
        @Nullable Duration timeout,
        Capability capability) {}
