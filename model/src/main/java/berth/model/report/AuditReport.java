package berth.model.report;

import berth.model.id.CsiNodeId;
import berth.model.id.VolumeId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where berth and the storage disagree, and what kept the audit from looking. */
public record AuditReport(List<Finding> findings, List<String> warnings) {
    public enum Kind {
        MISSING,
        STRAY,
        TERMINATED
    }

    public record Finding(
            Kind kind, VolumeId volume, @Nullable CsiNodeId csiNodeId, boolean repaired) {}
}
