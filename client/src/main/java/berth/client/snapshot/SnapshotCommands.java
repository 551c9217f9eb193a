package berth.client.snapshot;

import berth.client.command.ClientCommand;
import berth.client.command.CommandGroup;
import berth.client.command.KeyValueOptions;
import berth.client.command.ListCommand;
import berth.client.output.CellFormat;
import berth.client.output.CommonTables;
import berth.client.output.Table;
import berth.client.rest.ApiRoute;
import berth.model.rest.volume.SnapshotBody;
import berth.model.rest.volume.SnapshotJson;
import berth.model.text.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "snapshot",
        description = "Take, register, list and delete snapshots.",
        subcommands = {
            SnapshotCommands.Create.class,
            SnapshotCommands.Register.class,
            SnapshotCommands.ListAll.class,
            SnapshotCommands.Status.class,
            SnapshotCommands.Delete.class
        })
public final class SnapshotCommands extends CommandGroup {
    @Command(
            name = "create",
            description = "Take a snapshot, and wait until it is ready.",
            footer = {
                "  berth snapshot create nightly --volume db",
                "  berth volume create db-restored --plugin local --from-snapshot nightly"
            })
    static final class Create extends ClientCommand {
        @Parameters(paramLabel = "NAME", description = "The snapshot's name.")
        private String name = "";

        @Option(names = "--volume", required = true, paramLabel = "ID", order = 1, description = "The volume.")
        private String volume = "";

        @Option(
                names = "--parameter",
                paramLabel = "KEY=VALUE",
                order = 2,
                description = "A driver's parameter. Repeatable.")
        private List<String> parameters = new ArrayList<>();

        @Override
        protected int run() {
            Map<String, String> given = KeyValueOptions.parse(parameters, "--parameter");
            SnapshotBody body = SnapshotBody.of(Names.require(volume, "--volume"), given.isEmpty() ? null : given);
            return finish(put(name, ApiRoute.snapshot(name), body), ready -> "Snapshot " + name + " is ready.");
        }
    }

    @Command(name = "list", aliases = "ls", description = "List the snapshots.", footer = "  berth snapshot list")
    static final class ListAll extends ListCommand {
        @Option(names = "--volume", paramLabel = "ID", order = 1, description = "Only those of this volume.")
        private @Nullable String volume;

        @Option(
                names = "--schedule",
                paramLabel = "NAME",
                order = 2,
                description = "Only those that this schedule took.")
        private @Nullable String schedule;

        @Override
        protected int report() {
            return list(
                    ApiRoute.snapshots().with("volume", volume).with("schedule", schedule),
                    clusterHasNo(volume == null && schedule == null ? "snapshots." : "such snapshots."),
                    ListAll::table);
        }

        private static Table table(List<SnapshotJson> snapshots) {
            Table table = new Table().row("NAME", "VOLUME", "PLUGIN", "STATE", "SIZE", "CREATED", "REASON");
            for (SnapshotJson snapshot : snapshots) {
                table.row(
                        snapshot.name(),
                        snapshot.volume(),
                        snapshot.plugin(),
                        snapshot.state(),
                        CellFormat.capacity(snapshot.sizeBytes()),
                        CellFormat.time(snapshot.createdAt()),
                        snapshot.reason());
            }
            return table;
        }
    }

    @Command(name = "status", description = "Show a snapshot.", footer = "  berth snapshot status nightly")
    static final class Status extends ClientCommand {
        @Parameters(paramLabel = "NAME", description = "The snapshot.")
        private String name = "";

        @Override
        protected int run() {
            return show(ApiRoute.snapshot(name), snapshot -> {
                Table table = new Table()
                        .field("Name", snapshot.name())
                        .field("State", snapshot.state())
                        .field("Volume", snapshot.volume())
                        .field("Schedule", snapshot.schedule())
                        .field("Plugin", snapshot.plugin())
                        .field("Node", snapshot.node())
                        .field("External ID", snapshot.externalId())
                        .field("Size", CellFormat.capacity(snapshot.sizeBytes()))
                        .field("Created", CellFormat.time(snapshot.createdAt()));
                CommonTables.withProgressAndTrace(table, snapshot).print(out(), "");
            });
        }
    }

    @Command(
            name = "delete",
            aliases = "rm",
            description =
                    "Delete a snapshot and its data. A registered one is only forgotten, unless --destroy is given.",
            footer = "  berth snapshot delete nightly")
    static final class Delete extends ClientCommand {
        @Parameters(paramLabel = "NAME", description = "The snapshot.")
        private String name = "";

        @Option(
                names = "--force",
                order = 2,
                description = "Give up on a call that the driver keeps refusing. It may then keep the data.")
        private boolean force;

        @Option(names = "--destroy", order = 1, description = "Delete the data of a registered snapshot too.")
        private boolean destroy;

        @Override
        protected int run() {
            ApiRoute<SnapshotJson> route = ApiRoute.snapshot(name);
            return finish(
                    watch(
                            name,
                            route,
                            time -> api().delete(
                                            route.withFlag("destroy", destroy).withFlag("force", force), time)),
                    gone -> "Snapshot " + name + " is gone.");
        }
    }

    @Command(
            name = "register",
            description = "Tell berth of a snapshot that the storage has already.",
            footer = {
                "  berth plugin snapshots ebs",
                "  berth snapshot register old --plugin ebs --external-id snap-0abc"
            })
    static final class Register extends ClientCommand {
        @Parameters(paramLabel = "NAME", description = "Its name in berth.")
        private String name = "";

        @Option(names = "--plugin", required = true, paramLabel = "NAME", order = 1, description = "The plugin.")
        private String plugin = "";

        @Option(
                names = "--external-id",
                required = true,
                paramLabel = "ID",
                order = 2,
                description = "The driver's ID of it.")
        private String externalId = "";

        @Option(
                names = "--node",
                paramLabel = "NAME",
                order = 3,
                description = "Where it lives, if the plugin is node-local.")
        private @Nullable String node;

        @Option(names = "--secrets-ref", paramLabel = "NAME", order = 4, description = "The folder with its secrets.")
        private @Nullable String secretsRef;

        @Override
        protected int run() {
            return finish(
                    put(
                            name,
                            ApiRoute.snapshot(name),
                            new SnapshotBody(null, null, plugin, externalId, node, secretsRef)),
                    ready -> "Snapshot " + name + " is registered.");
        }
    }
}
