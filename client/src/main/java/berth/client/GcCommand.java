package berth.client;

import static berth.client.Cells.text;

import berth.client.output.Table;
import berth.client.rest.Answer;
import berth.client.rest.Route;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "gc",
        description = "Retry every waiting or parked step now, and compare berth's records with the storage.",
        footer = {"  berth gc", "  berth gc --detach-strays"})
final class GcCommand extends ClientCommand {
    @Option(
            names = "--detach-strays",
            order = 1,
            description = "Detach berth's volumes from its nodes where they were attached without it.")
    private boolean detachStrays;

    @Override
    int run() {
        Route route = Route.of("gc").with("strays", detachStrays ? "detach" : null);
        Duration time = waitTime();
        Answer answer = watch("gc", null, () -> api().post(route, time));
        JsonNode findings = answer.body().path("findings");
        if (json || findings.isEmpty()) {
            return finish(answer, audit -> "No differences were found.");
        }
        Table table = new Table().row("KIND", "VOLUME", "CSI NODE ID", "REPAIRED");
        for (JsonNode each : findings) {
            table.row(
                    text(each, "kind"),
                    text(each, "volume"),
                    text(each, "csiNodeId"),
                    Cells.yesNo(each.path("repaired")));
        }
        table.print(out(), "");
        return answer.finished() ? Exit.DONE : Exit.IN_PROGRESS;
    }
}
