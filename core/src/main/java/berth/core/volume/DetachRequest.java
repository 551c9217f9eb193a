package berth.core.volume;

import berth.core.Stamp;
import berth.core.id.AttachmentName;
import org.jspecify.annotations.Nullable;

/** A DELETE of an attachment: of the one with that {@code uid}, or of any of that name. */
public record DetachRequest(AttachmentName name, @Nullable String uid, Stamp stamp) {}
