package berth.model.rest.cluster;

import static java.util.Objects.requireNonNullElse;

import berth.model.rest.common.ProgressJson;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An owner as the API answers it. */
public record OwnerJson(
        String name,
        String state,
        @Nullable String lease,
        @Nullable Instant expiresAt,
        List<Claim> attachments,
        @Nullable String reason,
        String traceUrl)
        implements ProgressJson {
    public static final String ACTIVE = "active";
    public static final String RELEASING = "releasing";
    public static final String RELEASED = "released";

    public OwnerJson {
        attachments = requireNonNullElse(attachments, List.of());
    }

    public record Claim(String volume, String name, String node) {}
}
