package berth.api.auth;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A line of a tokens file. */
public record TokenEntry(
        Caller caller, String hash, @Nullable Instant expiresAt) {
    public boolean expired(Instant now) {
        return expiresAt != null && !expiresAt.isAfter(now);
    }
}
