package berth.client.cluster;

import berth.client.command.ClientCommand;
import berth.client.command.CommandGroup;
import berth.client.output.Table;
import berth.client.rest.ApiRoute;
import picocli.CommandLine.Command;

@Command(name = "cluster", description = "List clusters.", subcommands = ClusterCommands.ListAll.class)
public final class ClusterCommands extends CommandGroup {
    @Command(name = "list", description = "List the clusters that you may see.", footer = "  berth cluster list")
    static final class ListAll extends ClientCommand {
        @Override
        protected int run() {
            return list(
                    ApiRoute.clusters(), "There are no clusters. Start one with `berth worker cluster`.", clusters -> {
                        Table table = new Table().row("NAME");
                        clusters.forEach(cluster -> table.row(cluster.name()));
                        return table;
                    });
        }
    }
}
