package berth.model.secret;

import org.jspecify.annotations.Nullable;

/** A mount flag as anyone may see it, and sealed whole if it carries a credential. */
public record MountFlag(String shown, @Nullable Sealed sealed) {}
