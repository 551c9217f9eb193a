package berth.workflows.volume.request;

import berth.model.id.AttachmentName;
import berth.workflows.message.Stamp;
import org.jspecify.annotations.Nullable;

/** A DELETE of an attachment: of the one with that {@code uid}, or of any of that name. */
public record DetachRequest(AttachmentName name, @Nullable String uid, Stamp stamp) {}
