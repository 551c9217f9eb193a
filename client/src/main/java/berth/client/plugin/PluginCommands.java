package berth.client.plugin;

import berth.client.command.ClientCommand;
import berth.client.command.CommandGroup;
import berth.client.command.KeyValueOptions;
import berth.client.command.ListCommand;
import berth.client.output.CellFormat;
import berth.client.output.Table;
import berth.client.plugin.install.InstallCommand;
import berth.client.plugin.install.UninstallCommand;
import berth.client.plugin.test.TestCommand;
import berth.client.rest.ApiRoute;
import berth.model.rest.cluster.CapacityJson;
import berth.model.rest.cluster.ForeignSnapshotJson;
import berth.model.rest.cluster.ForeignVolumeJson;
import berth.model.rest.cluster.PluginJson;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "plugin",
        description = "Install, set up, test and inspect CSI plugins.",
        subcommands = {
            PluginCommands.ListAll.class,
            PluginCommands.Status.class,
            SettingsCommand.class,
            PluginCommands.Capacity.class,
            PluginCommands.Volumes.class,
            PluginCommands.Snapshots.class,
            InstallCommand.class,
            UninstallCommand.class,
            TestCommand.class
        })
public final class PluginCommands extends CommandGroup {
    private static String controller(PluginJson plugin) {
        PluginJson.Controller controller = plugin.controller();
        return controller == null ? "none" : controller.healthy() ? "healthy" : "unhealthy";
    }

    private static String healthyNodes(PluginJson plugin) {
        return plugin.nodes().healthy() + "/" + plugin.nodes().total();
    }

    @Command(
            name = "list",
            aliases = "ls",
            description = "List the plugins and their health.",
            footer = "  berth plugin list")
    static final class ListAll extends ListCommand {
        @Override
        protected int report() {
            return list(ApiRoute.plugins(), clusterHasNo("plugins. Workers bring them."), ListAll::table);
        }

        private static Table table(List<PluginJson> plugins) {
            Table table = new Table().row("NAME", "DRIVER", "VERSION", "CONTROLLER", "HEALTHY NODES");
            for (PluginJson plugin : plugins) {
                table.row(plugin.name(), plugin.driver(), plugin.version(), controller(plugin), healthyNodes(plugin));
            }
            return table;
        }
    }

    @Command(name = "status", description = "Show a plugin and what it can do.", footer = "  berth plugin status local")
    static final class Status extends ClientCommand {
        @Parameters(paramLabel = "NAME", description = "The plugin.")
        private String name = "";

        @Override
        protected int run() {
            return show(ApiRoute.plugin(name), plugin -> {
                Table table = new Table()
                        .field("Name", plugin.name())
                        .field("Driver", plugin.driver())
                        .field("Version", plugin.version())
                        .field("Controller", controller(plugin));
                if (plugin.controller() != null) {
                    table.field("Message", plugin.controller().message())
                            .field(
                                    "Capabilities",
                                    String.join(" ", plugin.controller().capabilities()));
                }
                table.field("Healthy nodes", healthyNodes(plugin))
                        .field("Reason", plugin.reason())
                        .field("Trace", plugin.traceUrl())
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
        protected int run() {
            ApiRoute<CapacityJson> route = ApiRoute.plugin(name).then("capacity", CapacityJson.class);
            route = route.withPairs("parameter", KeyValueOptions.parse(parameters, "--parameter"))
                    .withPairs("topology", KeyValueOptions.parse(topology, "--topology"));
            return show(
                    route,
                    capacity -> new Table()
                            .field("Available", CellFormat.size(capacity.availableBytes()))
                            .field("Largest volume", CellFormat.size(capacity.maximumVolumeBytes()))
                            .field("Smallest volume", CellFormat.size(capacity.minimumVolumeBytes()))
                            .print(out(), ""));
        }
    }

    @Command(
            name = "volumes",
            description = "List the driver's volumes that berth does not know, ready to be registered.",
            footer = "  berth plugin volumes ebs")
    static final class Volumes extends ListCommand {
        @Parameters(paramLabel = "NAME", description = "The plugin.")
        private String name = "";

        @Override
        protected int report() {
            return list(
                    ApiRoute.plugin(name).then("volumes", ForeignVolumeJson.class),
                    "The driver has no volume that berth does not know.",
                    volumes -> {
                        Table table = new Table().row("EXTERNAL ID", "SIZE", "CONTEXT");
                        volumes.forEach(volume -> table.row(
                                volume.externalId(),
                                CellFormat.capacity(volume.capacityBytes()),
                                CellFormat.pairs(volume.context())));
                        return table;
                    });
        }
    }

    @Command(
            name = "snapshots",
            description = "List the driver's snapshots that berth does not know, ready to be registered.",
            footer = "  berth plugin snapshots ebs")
    static final class Snapshots extends ListCommand {
        @Parameters(paramLabel = "NAME", description = "The plugin.")
        private String name = "";

        @Option(
                names = "--secrets-ref",
                paramLabel = "NAME",
                order = 1,
                description = "The folder with the secrets that the driver needs for this.")
        private @Nullable String secretsRef;

        @Override
        protected int report() {
            return list(
                    ApiRoute.plugin(name)
                            .then("snapshots", ForeignSnapshotJson.class)
                            .with("secretsRef", secretsRef),
                    "The driver has no snapshot that berth does not know.",
                    snapshots -> {
                        Table table = new Table().row("EXTERNAL ID", "OF VOLUME", "SIZE", "CREATED", "READY");
                        snapshots.forEach(each -> table.row(
                                each.externalId(),
                                each.sourceVolume(),
                                CellFormat.capacity(each.sizeBytes()),
                                CellFormat.time(each.createdAt()),
                                CellFormat.yesNo(each.ready())));
                        return table;
                    });
        }
    }
}
