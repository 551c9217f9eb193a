package berth.client.cluster;

import berth.client.command.ClientCommand;
import berth.client.command.ExitCodes;
import berth.client.output.CellFormat;
import berth.client.output.Table;
import berth.client.rest.ApiAnswer;
import berth.client.rest.ApiRoute;
import berth.model.rest.cluster.AuditJson;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "gc",
        description = "Retry every waiting or parked step now, and compare berth's records with the storage.",
        footer = {"  berth gc", "  berth gc --detach-strays"})
public final class GcCommand extends ClientCommand {
    @Option(
            names = "--detach-strays",
            order = 1,
            description = "Detach berth's volumes from its nodes where they were attached without it.")
    private boolean detachStrays;

    @Override
    protected int run() {
        ApiRoute<AuditJson> route =
                ApiRoute.inCluster("gc", AuditJson.class).with("strays", detachStrays ? "detach" : null);
        ApiAnswer<AuditJson> answer = watch("gc", null, time -> api().post(route, time));
        List<AuditJson.Finding> findings = answer.body().findings();
        if (json || findings.isEmpty()) {
            return finish(answer, GcCommand::withoutFindings);
        }
        Table table = new Table().row("KIND", "VOLUME", "CSI NODE ID", "REPAIRED");
        for (AuditJson.Finding each : findings) {
            table.row(each.kind(), each.volume(), each.csiNodeId(), CellFormat.yesNo(each.repaired()));
        }
        table.print(out(), "");
        return answer.finished() ? ExitCodes.DONE : ExitCodes.IN_PROGRESS;
    }

    private static String withoutFindings(AuditJson audit) {
        List<String> compared = audit.compared();
        if (compared == null) {
            return "The API reports no findings, but is too old to say which plugins it could compare.";
        }
        if (compared.isEmpty()) {
            return "Nothing was compared: no plugin's storage could be listed.";
        }
        return "No differences were found in the storage of " + (compared.size() == 1 ? "plugin " : "plugins ")
                + String.join(", ", compared) + ".";
    }
}
