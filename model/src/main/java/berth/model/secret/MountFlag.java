package berth.model.secret;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A mount flag as anyone may see it, and sealed whole if it carries a credential. */
public record MountFlag(String shown, @Nullable Sealed sealed) {
    /** The stored flag that this one is the mask of, or else this one. */
    public MountFlag unmasked(List<MountFlag> stored) {
        return stored.stream()
                .filter(each -> Sealed.MASKED.equals(sealed) && each.shown.equals(shown))
                .findFirst()
                .orElse(this);
    }
}
