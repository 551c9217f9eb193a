package berth.client.cluster;

import static java.util.Objects.requireNonNullElse;

import berth.client.command.ClientCommand;
import berth.client.command.CommandGroup;
import berth.client.command.ListCommand;
import berth.client.output.Table;
import berth.client.rest.ApiRoute;
import berth.model.rest.cluster.ClusterJson;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
        name = "cluster",
        description = "List, inspect, freeze and thaw clusters.",
        subcommands = {
            ClusterCommands.ListAll.class,
            ClusterCommands.Status.class,
            ClusterCommands.Freeze.class,
            ClusterCommands.Thaw.class,
            RecoveryCommand.class
        })
public final class ClusterCommands extends CommandGroup {
    @Command(
            name = "list",
            aliases = "ls",
            description = "List the clusters that you may see.",
            footer = "  berth cluster list")
    static final class ListAll extends ListCommand {
        @Override
        protected int report() {
            return list(
                    ApiRoute.clusters(), "There are no clusters. Start one with `berth worker cluster`.", clusters -> {
                        Table table = new Table().row("NAME");
                        clusters.forEach(cluster -> table.row(cluster.name()));
                        return table.columnIfAny(
                                "STATE",
                                clusters.stream()
                                        .map(cluster ->
                                                ClusterJson.FROZEN.equals(cluster.state()) ? ClusterJson.FROZEN : "")
                                        .toList());
                    });
        }
    }

    @Command(
            name = "status",
            description = "Show whether the cluster is frozen, why, and any conflicts.",
            footer = "  berth cluster status")
    static final class Status extends ClientCommand {
        @Override
        protected int run() {
            return show(ApiRoute.cluster(), cluster -> {
                Table table = new Table()
                        .field("Name", cluster.name())
                        .field("State", cluster.state())
                        .field("Reason", cluster.reason());
                ClusterJson.Counts counts = cluster.counts();
                if (counts != null) {
                    table.field("Volumes", String.valueOf(counts.volumes()))
                            .field("Snapshots", String.valueOf(counts.snapshots()))
                            .field("Nodes", String.valueOf(counts.nodes()));
                }
                table.print(out(), "");
                requireNonNullElse(cluster.conflicts(), List.<ClusterJson.Conflict>of()).stream()
                        .skip(1)
                        .forEach(conflict -> say(conflict.reason()));
            });
        }
    }

    @Command(
            name = "freeze",
            description = "Refuse attaches and deletions of data, and undo nothing unasked, until the thaw.",
            footer = "  berth cluster freeze")
    static final class Freeze extends ClientCommand {
        @Override
        protected int run() {
            return finish(
                    watch(
                            "The freeze",
                            null,
                            time -> api().put(ApiRoute.cluster().then("freeze"), null, time)),
                    cluster -> "Cluster " + cluster.name() + " is frozen. Lift that with `berth cluster thaw`.");
        }
    }

    @Command(
            name = "thaw",
            description = "Lift a freeze. A volume that a host has yet to report could then get a second writer.",
            footer = "  berth cluster thaw")
    static final class Thaw extends ClientCommand {
        @Override
        protected int run() {
            return finish(
                    watch(
                            "The thaw",
                            null,
                            time -> api().delete(ApiRoute.cluster().then("freeze"), time)),
                    cluster -> "Cluster " + cluster.name() + " is ready.");
        }
    }
}
