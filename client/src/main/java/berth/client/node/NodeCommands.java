package berth.client.node;

import berth.client.command.ClientCommand;
import berth.client.command.CommandGroup;
import berth.client.command.ListCommand;
import berth.client.output.CellFormat;
import berth.client.output.CommonTables;
import berth.client.output.Table;
import berth.client.rest.ApiRoute;
import berth.model.rest.cluster.NodeJson;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "node",
        description = "Inspect, drain and fence nodes.",
        subcommands = {
            NodeCommands.ListAll.class,
            NodeCommands.Status.class,
            NodeCommands.Drain.class,
            NodeCommands.Undrain.class,
            NodeCommands.Fence.class,
            NodeCommands.Unfence.class,
            NodeCommands.Delete.class
        })
public final class NodeCommands extends CommandGroup {
    private abstract static class OnNode extends ClientCommand {
        @Parameters(paramLabel = "NODE", description = "The node.")
        String node = "";

        final ApiRoute<NodeJson> route() {
            return ApiRoute.node(node);
        }

        final int set(ApiRoute<NodeJson> target, String done) {
            return finish(watch(node, route(), time -> api().put(target, null, time)), answer -> "Node " + node + done);
        }

        final int remove(ApiRoute<NodeJson> target, String done) {
            return finish(watch(node, route(), time -> api().delete(target, time)), answer -> "Node " + node + done);
        }
    }

    @Command(name = "list", aliases = "ls", description = "List the nodes.", footer = "  berth node list")
    static final class ListAll extends ListCommand {
        @Override
        protected int report() {
            return list(ApiRoute.nodes(), clusterHasNo("nodes. Start one with `berth worker node`."), ListAll::table);
        }

        private static Table table(List<NodeJson> nodes) {
            Table table = new Table().row("NAME", "STATE", "VOLUMES", "PLUGINS", "REASON");
            for (NodeJson node : nodes) {
                table.row(
                        node.name(),
                        node.state(),
                        String.valueOf(node.volumes().size()),
                        CellFormat.join(
                                node.plugins(), each -> each.name() + (each.healthy() ? "" : "(unhealthy)"), ","),
                        node.reason());
            }
            return table;
        }
    }

    @Command(
            name = "status",
            description = "Show a node, its volumes and its plugins.",
            footer = "  berth node status node-1")
    static final class Status extends OnNode {
        @Override
        protected int run() {
            return show(route(), this::describe);
        }

        private void describe(NodeJson status) {
            Table table = new Table()
                    .field("Name", status.name())
                    .field("State", status.state())
                    .field("Volumes", String.join(" ", status.volumes()));
            CommonTables.withProgressAndTrace(table, status).print(out(), "");
            Table plugins = new Table().row("NAME", "HEALTHY", "CSI NODE ID", "LIMIT", "TOPOLOGY", "MESSAGE");
            for (NodeJson.Plugin plugin : status.plugins()) {
                plugins.row(
                        plugin.name(),
                        CellFormat.yesNo(plugin.healthy()),
                        plugin.csiNodeId(),
                        CellFormat.text(plugin.maxVolumes()),
                        CellFormat.pairs(plugin.topology()),
                        plugin.message());
            }
            section("Plugins", plugins);
        }
    }

    @Command(
            name = "drain",
            description = "Detach everything from a node, and refuse new attachments there.",
            footer = "  berth node drain node-1 --wait 5m")
    static final class Drain extends OnNode {
        @Override
        protected int run() {
            return set(route().then("drain"), " is drained.");
        }
    }

    @Command(
            name = "undrain",
            description = "Let a drained node take attachments again.",
            footer = "  berth node undrain node-1")
    static final class Undrain extends OnNode {
        @Override
        protected int run() {
            return remove(route().then("drain"), " is no longer drained.");
        }
    }

    @Command(
            name = "fence",
            description = {
                "Release a dead node's volumes without it.",
                "This is your word that the host is off, or cut from its storage. If it can still write, a volume that"
                        + " moves may be corrupted."
            },
            footer = "  berth node fence node-1")
    static final class Fence extends OnNode {
        @Option(names = "--force", order = 1, description = "Fence it even though its worker answers.")
        private boolean force;

        @Override
        protected int run() {
            return set(route().then("fence").withFlag("force", force), " is fenced, and its volumes are released.");
        }
    }

    @Command(
            name = "unfence",
            description = "Clean up what was left on a fenced node, then let it take attachments again.",
            footer = "  berth node unfence node-1")
    static final class Unfence extends OnNode {
        @Override
        protected int run() {
            return remove(route().then("fence"), " is no longer fenced.");
        }
    }

    @Command(
            name = "delete",
            aliases = "rm",
            description = "Forget a node that holds nothing, or is fenced.",
            footer = "  berth node delete node-1")
    static final class Delete extends OnNode {
        @Override
        protected int run() {
            return remove(route(), " is deleted.");
        }
    }
}
