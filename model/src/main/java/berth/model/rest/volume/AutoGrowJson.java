package berth.model.rest.volume;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** Grows a volume as it fills. In a PUT, an empty one turns that off, and an omitted one is kept. */
public record AutoGrowJson(
        @JsonPropertyDescription("How full its file system must be, such as 80%, which is the default.") @Nullable
        String whenUsed,

        @JsonPropertyDescription("A share of its size, such as the default of 25%, or a size.") @Nullable
        String by,

        @JsonPropertyDescription("The size at which it stops. Required.") @Nullable
        Long max) {
    public static final String USUAL_THRESHOLD = "80%";
    public static final String USUAL_STEP = "25%";
}
