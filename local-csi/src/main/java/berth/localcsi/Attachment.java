package berth.localcsi;

import org.jspecify.annotations.Nullable;

/** A volume's controller publication to one node. */
record Attachment(Access access, boolean readOnly, @Nullable Staging staging) {}
