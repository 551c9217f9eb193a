package berth.model.rest.cluster;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where berth and the storage disagree. */
public record AuditJson(
        List<Finding> findings,

        @JsonPropertyDescription("What kept the audit from looking.")
        List<String> warnings,

        String traceUrl) {

    public record Finding(
            String kind, String volume, @Nullable String csiNodeId, boolean repaired) {
        public static final String MISSING = "missing";
        public static final String STRAY = "stray";
        public static final String TERMINATED = "terminated";
    }
}
