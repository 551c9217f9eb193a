package berth.client;

import static berth.client.Cells.text;

import berth.client.output.Table;
import berth.client.rest.Route;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "plugin",
        description = "Inspect CSI plugins and their storage.",
        subcommands = {
            PluginCommands.ListAll.class,
            PluginCommands.Status.class,
            PluginCommands.Capacity.class,
            PluginCommands.Volumes.class
        })
final class PluginCommands extends CommandGroup {
    private static String controller(JsonNode plugin) {
        JsonNode controller = plugin.path("controller");
        return !controller.isObject() ? "none" : controller.path("healthy").asBoolean() ? "healthy" : "unhealthy";
    }

    private static String healthyNodes(JsonNode plugin) {
        JsonNode nodes = plugin.path("nodes");
        return nodes.path("healthy").asInt() + "/" + nodes.path("total").asInt();
    }

    @Command(name = "list", description = "List the plugins and their health.", footer = "  berth plugin list")
    static final class ListAll extends ClientCommand {
        @Override
        int run() {
            return list(Route.of("plugins"), clusterHasNo("plugins. Workers bring them."), ListAll::table);
        }

        private static Table table(List<JsonNode> plugins) {
            Table table = new Table().row("NAME", "DRIVER", "VERSION", "CONTROLLER", "HEALTHY NODES");
            for (JsonNode plugin : plugins) {
                table.row(
                        text(plugin, "name"),
                        text(plugin, "driver"),
                        text(plugin, "version"),
                        controller(plugin),
                        healthyNodes(plugin));
            }
            return table;
        }
    }

    @Command(name = "status", description = "Show a plugin and what it can do.", footer = "  berth plugin status local")
    static final class Status extends ClientCommand {
        @Parameters(paramLabel = "NAME", description = "The plugin.")
        private String name = "";

        @Override
        int run() {
            return show(Route.plugin(name), plugin -> {
                Table table = new Table()
                        .field("Name", text(plugin, "name"))
                        .field("Driver", text(plugin, "driver"))
                        .field("Version", text(plugin, "version"))
                        .field("Controller", controller(plugin))
                        .field("Message", text(plugin.path("controller"), "message"))
                        .field(
                                "Capabilities",
                                Cells.list(plugin.path("controller").path("capabilities")))
                        .field("Healthy nodes", healthyNodes(plugin));
                Views.withProgress(table, plugin)
                        .field("Trace", text(plugin, "traceUrl"))
                        .print(out(), "");
            });
        }
    }

    @Command(
            name = "capacity",
            description = "Ask the driver how much room is left for new volumes.",
            footer = "  berth plugin capacity ebs --parameter type=gp3 --topology zone=a")
    static final class Capacity extends ClientCommand {
        @Parameters(paramLabel = "NAME", description = "The plugin.")
        private String name = "";

        @Option(
                names = "--parameter",
                paramLabel = "KEY=VALUE",
                order = 1,
                description = "For volumes with this parameter. Repeatable.")
        private List<String> parameters = new ArrayList<>();

        @Option(
                names = "--topology",
                paramLabel = "KEY=VALUE",
                split = ",",
                order = 2,
                description = "For volumes in this place.")
        private List<String> topology = new ArrayList<>();

        @Override
        int run() {
            Route route =
                    with(with(Route.plugin(name).then("capacity"), "parameter", parameters), "topology", topology);
            return show(
                    route,
                    capacity -> new Table()
                            .field("Available", Cells.size(capacity.path("availableBytes")))
                            .field("Largest volume", Cells.size(capacity.path("maximumVolumeBytes")))
                            .field("Smallest volume", Cells.size(capacity.path("minimumVolumeBytes")))
                            .print(out(), ""));
        }

        private static Route with(Route route, String parameter, List<String> pairs) {
            Route longer = route;
            for (Map.Entry<String, JsonNode> pair :
                    Pairs.parse(pairs, "--" + parameter).properties()) {
                longer = longer.with(
                        parameter, pair.getKey() + "=" + pair.getValue().asText());
            }
            return longer;
        }
    }

    @Command(
            name = "volumes",
            description = "List the driver's volumes that berth does not know, ready to be registered.",
            footer = "  berth plugin volumes ebs")
    static final class Volumes extends ClientCommand {
        @Parameters(paramLabel = "NAME", description = "The plugin.")
        private String name = "";

        @Override
        int run() {
            return list(
                    Route.plugin(name).then("volumes"),
                    "The driver has no volume that berth does not know.",
                    volumes -> {
                        Table table = new Table().row("EXTERNAL ID", "SIZE", "CONTEXT");
                        volumes.forEach(volume -> table.row(
                                text(volume, "externalId"),
                                Cells.capacity(volume.path("capacityBytes")),
                                Cells.pairs(volume.path("context"))));
                        return table;
                    });
        }
    }
}
