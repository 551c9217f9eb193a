package berth.workflows.owner.rules;

import berth.model.id.OwnerName;
import berth.workflows.message.OwnerClaim;
import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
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
        @JsonEnumDefaultValue
        ACTIVE,
        RELEASING,
        RELEASED
    }
}
