package berth.core.volume;

import berth.core.csi.Capability;
import berth.core.id.NodeId;
import berth.core.id.OwnerName;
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
