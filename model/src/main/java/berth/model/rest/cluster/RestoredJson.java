package berth.model.rest.cluster;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What became of each record of a restore, or in a dry run would. */
public record RestoredJson(List<Outcome> outcomes) {
    public static final String ADDED = "added";
    public static final String PRESENT = "present";
    public static final String DIFFERS = "differs";

    public record Outcome(
            String kind,
            String name,

            @JsonPropertyDescription("added, present, differs or skipped. What differs is left as it is.")
            String outcome,

            @Nullable String reason) {}
}
