package berth.client;

import berth.client.output.Table;
import berth.client.rest.Route;
import picocli.CommandLine.Command;

@Command(name = "cluster", description = "List clusters.", subcommands = ClusterCommands.ListAll.class)
final class ClusterCommands extends CommandGroup {
    @Command(name = "list", description = "List the clusters that you may see.", footer = "  berth cluster list")
    static final class ListAll extends ClientCommand {
        @Override
        int run() {
            return list(Route.clusters(), "There are no clusters. Start one with `berth worker cluster`.", clusters -> {
                Table table = new Table().row("NAME");
                clusters.forEach(cluster -> table.row(Cells.text(cluster, "name")));
                return table;
            });
        }
    }
}
