package berth.workflows.owner.rules;

import berth.model.id.OwnerName;
import berth.workflows.message.OwnerClaim;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An owner as users see it. */
public record OwnerView(
        OwnerName name,
        State state,
        @Nullable Duration lease,
        @Nullable Instant expiresAt,
        List<OwnerClaim> attachments,
        @Nullable String reason) {
    public enum State {
        ACTIVE,
        RELEASING,
        RELEASED
    }
}
