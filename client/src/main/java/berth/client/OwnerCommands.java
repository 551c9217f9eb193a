package berth.client;

import static berth.client.Cells.text;

import berth.client.output.Table;
import berth.client.rest.Json;
import berth.client.rest.Route;
import berth.model.text.Durations;
import berth.model.text.InvalidInputException;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "owner",
        description = "Inspect, renew and release the owners of attachments.",
        subcommands = {
            OwnerCommands.ListAll.class,
            OwnerCommands.Status.class,
            OwnerCommands.Renew.class,
            OwnerCommands.Release.class
        })
final class OwnerCommands extends CommandGroup {
    @Command(name = "list", description = "List the owners.", footer = "  berth owner list")
    static final class ListAll extends ClientCommand {
        @Override
        int run() {
            return list(Route.of("owners"), clusterHasNo("owners."), ListAll::table);
        }

        private static Table table(List<JsonNode> owners) {
            Table table = new Table().row("NAME", "STATE", "ATTACHMENTS", "LEASE", "EXPIRES");
            for (JsonNode owner : owners) {
                table.row(
                        text(owner, "name"),
                        text(owner, "state"),
                        String.valueOf(owner.path("attachments").size()),
                        text(owner, "lease"),
                        Cells.time(owner.path("expiresAt")));
            }
            return table;
        }
    }

    @Command(name = "status", description = "Show an owner and what it holds.", footer = "  berth owner status job-7")
    static final class Status extends ClientCommand {
        @Parameters(paramLabel = "OWNER", description = "The owner.")
        private String name = "";

        @Override
        int run() {
            return show(Route.owner(name), this::describe);
        }

        private void describe(JsonNode owner) {
            Table table = new Table()
                    .field("Name", text(owner, "name"))
                    .field("State", text(owner, "state"))
                    .field("Lease", text(owner, "lease"))
                    .field("Expires", Cells.time(owner.path("expiresAt")));
            Views.withProgress(table, owner)
                    .field("Trace", text(owner, "traceUrl"))
                    .print(out(), "");
            if (!owner.path("attachments").isEmpty()) {
                Table held = new Table().row("VOLUME", "NAME", "NODE");
                owner.path("attachments")
                        .forEach(each -> held.row(text(each, "volume"), text(each, "name"), text(each, "node")));
                section("Attachments", held);
            }
        }
    }

    @Command(
            name = "renew",
            description = "Start or renew an owner's lease. When it runs out, the owner is released.",
            footer = "  berth owner renew job-7 --lease 60s")
    static final class Renew extends ClientCommand {
        @Parameters(paramLabel = "OWNER", description = "The owner.")
        private String name = "";

        @Option(
                names = "--lease",
                paramLabel = "DURATION",
                order = 1,
                description = "At least 5s (the length that it has).")
        private @Nullable String lease;

        @Override
        int run() {
            Route route = Route.owner(name);
            String length = lease != null
                    ? Durations.format(Durations.parse(lease, "--lease"))
                    : text(api().get(route), "lease");
            if (length.isEmpty()) {
                throw new InvalidInputException("Owner " + name + " has no lease yet. Give its length with --lease.");
            }
            return finish(
                    put(name, route, Json.object().put("lease", length)),
                    owner -> "The lease of " + name + " runs until " + Cells.time(owner.path("expiresAt")) + ".");
        }
    }

    @Command(
            name = "release",
            description = "Detach all of an owner's attachments, queued ones too.",
            footer = "  berth owner release job-7")
    static final class Release extends ClientCommand {
        @Parameters(paramLabel = "OWNER", description = "The owner.")
        private String name = "";

        @Override
        int run() {
            Route route = Route.owner(name);
            Duration time = waitTime();
            return finish(
                    watch(name, route, () -> api().delete(route, time)), owner -> "Owner " + name + " is released.");
        }
    }
}
