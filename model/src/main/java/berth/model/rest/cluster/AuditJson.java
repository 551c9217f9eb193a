package berth.model.rest.cluster;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where berth and the storage disagree. */
public record AuditJson(
        List<Finding> findings,

        @JsonPropertyDescription("The plugins whose storage was compared. No finding says nothing of the others.")
        @Nullable
        List<String> compared,

        @JsonPropertyDescription("What kept the audit from looking.")
        List<String> warnings,

        String traceUrl) {
    public AuditJson {
        findings = requireNonNullElse(findings, List.of());
        warnings = requireNonNullElse(warnings, List.of());
    }

    public record Finding(
            String kind, String volume, @Nullable String csiNodeId, boolean repaired) {
        public static final String MISSING = "missing";
        public static final String STRAY = "stray";
        public static final String TERMINATED = "terminated";
        /** A kind that only a newer cluster worker knows. */
        public static final String UNKNOWN = "unknown";
    }
}
