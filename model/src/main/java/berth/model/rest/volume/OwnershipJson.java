package berth.model.rest.volume;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** What a volume's top directory is set to before a writable attachment is {@code attached}. */
public record OwnershipJson(
        @Nullable Long uid,
        @Nullable Long gid,

        @JsonPropertyDescription("In octal, such as 0770.") @Nullable
        String mode) {}
