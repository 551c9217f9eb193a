package berth.client.cluster;

import berth.client.command.ClientCommand;
import berth.client.output.Table;
import berth.client.rest.ApiAnswer;
import berth.client.rest.ApiClient;
import berth.client.rest.ApiRoute;
import berth.model.rest.cluster.RecoveryJson;
import berth.model.text.Times;
import picocli.CommandLine.Command;

@Command(
        name = "recovery",
        description =
                "Show what the hosts reported in the last freeze, and what the storage has that berth does not know.",
        footer = "  berth cluster recovery")
final class RecoveryCommand extends ClientCommand {
    @Override
    protected int run() {
        ApiAnswer<RecoveryJson> answer =
                api().withTimeout(ApiClient.LONGEST_WAIT).getAnswer(ApiRoute.inCluster("recovery", RecoveryJson.class));
        answer.body().warnings().forEach(this::warn);
        return print(answer.json(), () -> describe(answer.body()));
    }

    private void describe(RecoveryJson recovery) {
        if (recovery.frozenAt() == null) {
            say("Temporal has no freeze of cluster " + api().cluster() + ".");
        } else {
            new Table()
                    .field("Frozen", Times.format(recovery.frozenAt()))
                    .field("Cause", recovery.cause())
                    .field(
                            "Thawed",
                            recovery.thawedAt() == null
                                    ? "not yet"
                                    : Times.format(recovery.thawedAt()) + ", by " + recovery.thawedBy())
                    .field(
                            "Reported",
                            recovery.reported().isEmpty() ? "no node" : String.join(", ", recovery.reported()))
                    .print(out(), "");
        }
        if (!recovery.entries().isEmpty()) {
            Table table = new Table().row("KIND", "NODE", "VOLUME", "DETAIL");
            recovery.entries().forEach(each -> table.row(each.kind(), each.node(), each.volume(), each.detail()));
            section("From the hosts:", table);
        }
        if (!recovery.storage().isEmpty()) {
            Table table = new Table().row("KIND", "PLUGIN", "ID", "REMEDY");
            recovery.storage().forEach(each -> table.row(each.kind(), each.plugin(), each.id(), each.remedy()));
            section("In the storage:", table);
        }
    }
}
