package berth.localcsi.store;

import berth.localcsi.request.Access;
import org.jspecify.annotations.Nullable;

/** A volume's controller publication to one node. */
public record AttachmentRecord(
        Access access, boolean readOnly, @Nullable Staging staging) {}
