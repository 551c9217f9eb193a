package berth.model.report;

import berth.model.id.CsiNodeId;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where berth and the storage disagree, the plugins that were compared, and what kept the audit from looking. */
public record AuditReport(List<Finding> findings, List<PluginName> compared, List<String> warnings) {
    public enum Kind {
        MISSING,
        STRAY,
        TERMINATED,
        /** How a finding of a newer berth reads. It is never written. */
        @JsonEnumDefaultValue
        UNKNOWN
    }

    public record Finding(
            Kind kind, VolumeId volume, @Nullable CsiNodeId csiNodeId, boolean repaired) {}
}
