package berth.client;

import static berth.client.Cells.text;

import berth.client.output.Table;
import berth.client.rest.Route;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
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
final class NodeCommands extends CommandGroup {
    private abstract static class OnNode extends ClientCommand {
        @Parameters(paramLabel = "NODE", description = "The node.")
        String node = "";

        final Route route() {
            return Route.node(node);
        }

        final int set(Route mark, String done) {
            Duration time = waitTime();
            return finish(watch(node, route(), () -> api().put(mark, null, time)), answer -> "Node " + node + done);
        }

        final int remove(Route mark, String done) {
            Duration time = waitTime();
            return finish(watch(node, route(), () -> api().delete(mark, time)), answer -> "Node " + node + done);
        }
    }

    @Command(name = "list", description = "List the nodes.", footer = "  berth node list")
    static final class ListAll extends ClientCommand {
        @Override
        int run() {
            return list(Route.of("nodes"), clusterHasNo("nodes. Start one with `berth worker node`."), ListAll::table);
        }

        private static Table table(List<JsonNode> nodes) {
            Table table = new Table().row("NAME", "STATE", "VOLUMES", "PLUGINS", "REASON");
            for (JsonNode node : nodes) {
                table.row(
                        text(node, "name"),
                        text(node, "state"),
                        String.valueOf(node.path("volumes").size()),
                        Cells.items(node.path("plugins")).stream()
                                .map(each -> text(each, "name")
                                        + (each.path("healthy").asBoolean() ? "" : "(unhealthy)"))
                                .collect(Collectors.joining(",")),
                        text(node, "reason"));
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
        int run() {
            return show(route(), this::describe);
        }

        private void describe(JsonNode state) {
            Table table = new Table()
                    .field("Name", text(state, "name"))
                    .field("State", text(state, "state"))
                    .field("Volumes", Cells.list(state.path("volumes")));
            Views.withProgress(table, state)
                    .field("Trace", text(state, "traceUrl"))
                    .print(out(), "");
            Table plugins = new Table().row("NAME", "HEALTHY", "CSI NODE ID", "LIMIT", "TOPOLOGY", "MESSAGE");
            for (JsonNode plugin : state.path("plugins")) {
                plugins.row(
                        text(plugin, "name"),
                        Cells.yesNo(plugin.path("healthy")),
                        text(plugin, "csiNodeId"),
                        plugin.path("maxVolumes").asLong() > 0 ? text(plugin, "maxVolumes") : "",
                        Cells.pairs(plugin.path("topology")),
                        text(plugin, "message"));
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
        int run() {
            return set(route().then("drain"), " is drained.");
        }
    }

    @Command(
            name = "undrain",
            description = "Let a drained node take attachments again.",
            footer = "  berth node undrain node-1")
    static final class Undrain extends OnNode {
        @Override
        int run() {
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
        int run() {
            return set(route().then("fence").withFlag("force", force), " is fenced, and its volumes are released.");
        }
    }

    @Command(
            name = "unfence",
            description = "Clean up what was left on a fenced node, then let it take attachments again.",
            footer = "  berth node unfence node-1")
    static final class Unfence extends OnNode {
        @Override
        int run() {
            return remove(route().then("fence"), " is no longer fenced.");
        }
    }

    @Command(
            name = "delete",
            description = "Forget a node that holds nothing, or is fenced.",
            footer = "  berth node delete node-1")
    static final class Delete extends OnNode {
        @Override
        int run() {
            return remove(route(), " is deleted.");
        }
    }
}
