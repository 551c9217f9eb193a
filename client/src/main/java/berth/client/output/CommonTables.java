package berth.client.output;

import berth.model.rest.common.ProgressJson;
import berth.model.rest.volume.AttachmentJson;
import java.util.List;
import java.util.Objects;

/** The tables that more than one command prints. */
public final class CommonTables {
    private CommonTables() {}

    public static Table attachments(List<AttachmentJson> attachments) {
        Table table =
                new Table().row("VOLUME", "NAME", "NODE", "STATE", "ACCESS", "OWNER", "WAITING", "PATH OR REASON");
        for (AttachmentJson each : attachments) {
            table.row(
                    each.volume(),
                    each.name(),
                    each.node(),
                    each.state(),
                    each.readOnly() ? "ro" : "rw",
                    each.owner(),
                    each.waitingFor(),
                    each.reason() != null ? each.reason() : each.path());
        }
        return table.columnIfAny(
                        "RESTORED",
                        attachments.stream()
                                .map(each -> CellFormat.time(each.restoredAt()))
                                .toList())
                .columnIfAny(
                        "CONDITION",
                        attachments.stream()
                                .map(each -> CellFormat.condition(each.condition()))
                                .toList());
    }

    /** Adds the fields that describe unfinished work, and the warnings. */
    public static Table withProgress(Table table, ProgressJson progress) {
        int attempts = Objects.requireNonNullElse(progress.attempts(), 0);
        table.field(
                        "Step",
                        CellFormat.step(progress.step())
                                + (progress.step() != null && attempts > 1 ? ", attempt " + attempts : ""))
                .field("Waiting for", progress.waitingFor())
                .field("Reason", progress.reason())
                .field("Last error", CellFormat.error(progress.lastError()))
                .field("Next retry", CellFormat.time(progress.nextRetryAt()));
        progress.warnings().forEach(warning -> table.field("Warning", warning));
        return table;
    }

    /** Adds the progress and the link to the workflow, with which each {@code status} command ends. */
    public static Table withProgressAndTrace(Table table, ProgressJson progress) {
        return withProgress(table, progress).field("Trace", progress.traceUrl());
    }
}
