package berth.client;

import static berth.client.Cells.text;

import berth.client.output.Table;
import berth.client.rest.Json;
import berth.client.rest.Route;
import berth.model.text.Names;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "snapshot",
        description = "Take, list and delete snapshots.",
        subcommands = {
            SnapshotCommands.Create.class,
            SnapshotCommands.ListAll.class,
            SnapshotCommands.Status.class,
            SnapshotCommands.Delete.class
        })
final class SnapshotCommands extends CommandGroup {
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
        int run() {
            ObjectNode body = Json.object().put("volume", Names.require(volume, "--volume"));
            Pairs.merge(body, "parameters", Pairs.parse(parameters, "--parameter"));
            return finish(put(name, Route.snapshot(name), body), ready -> "Snapshot " + name + " is ready.");
        }
    }

    @Command(name = "list", description = "List the snapshots.", footer = "  berth snapshot list")
    static final class ListAll extends ClientCommand {
        @Override
        int run() {
            return list(Route.of("snapshots"), clusterHasNo("snapshots."), ListAll::table);
        }

        private static Table table(List<JsonNode> snapshots) {
            Table table = new Table().row("NAME", "VOLUME", "PLUGIN", "STATE", "SIZE", "CREATED", "REASON");
            for (JsonNode snapshot : snapshots) {
                table.row(
                        text(snapshot, "name"),
                        text(snapshot, "volume"),
                        text(snapshot, "plugin"),
                        text(snapshot, "state"),
                        Cells.capacity(snapshot.path("sizeBytes")),
                        Cells.time(snapshot.path("createdAt")),
                        text(snapshot, "reason"));
            }
            return table;
        }
    }

    @Command(name = "status", description = "Show a snapshot.", footer = "  berth snapshot status nightly")
    static final class Status extends ClientCommand {
        @Parameters(paramLabel = "NAME", description = "The snapshot.")
        private String name = "";

        @Override
        int run() {
            return show(Route.snapshot(name), snapshot -> {
                Table table = new Table()
                        .field("Name", text(snapshot, "name"))
                        .field("State", text(snapshot, "state"))
                        .field("Volume", text(snapshot, "volume"))
                        .field("Plugin", text(snapshot, "plugin"))
                        .field("External ID", text(snapshot, "externalId"))
                        .field("Size", Cells.capacity(snapshot.path("sizeBytes")))
                        .field("Created", Cells.time(snapshot.path("createdAt")));
                Views.withProgress(table, snapshot)
                        .field("Trace", text(snapshot, "traceUrl"))
                        .print(out(), "");
            });
        }
    }

    @Command(
            name = "delete",
            description = "Delete a snapshot and its data.",
            footer = "  berth snapshot delete nightly")
    static final class Delete extends ClientCommand {
        @Parameters(paramLabel = "NAME", description = "The snapshot.")
        private String name = "";

        @Option(
                names = "--force",
                order = 2,
                description = "Give up on a call that the driver keeps refusing. It may then keep the data.")
        private boolean force;

        @Override
        int run() {
            Route route = Route.snapshot(name);
            Duration time = waitTime();
            return finish(
                    watch(name, route, () -> api().delete(route.withFlag("force", force), time)),
                    gone -> "Snapshot " + name + " is gone.");
        }
    }
}
