package berth.api.answers;

import berth.api.json.Doc;
import berth.model.id.CsiNodeId;
import berth.model.id.VolumeId;
import berth.model.report.AuditReport;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where berth and the storage disagree. */
public record AuditJson(
        List<Finding> findings,
        @Doc("What kept the audit from looking.") List<String> warnings,
        String traceUrl) {

    public record Finding(
            AuditReport.Kind kind,
            VolumeId volume,
            @Nullable CsiNodeId csiNodeId,
            boolean repaired) {}

    public static AuditJson of(AuditReport report, String traceUrl) {
        List<Finding> findings = report.findings().stream()
                .map(each -> new Finding(each.kind(), each.volume(), each.csiNodeId(), each.repaired()))
                .toList();
        return new AuditJson(findings, report.warnings(), traceUrl);
    }
}
