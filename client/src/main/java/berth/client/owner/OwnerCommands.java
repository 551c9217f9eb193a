package berth.client.owner;

import berth.client.command.ClientCommand;
import berth.client.command.CommandGroup;
import berth.client.command.ListCommand;
import berth.client.output.CellFormat;
import berth.client.output.CommonTables;
import berth.client.output.Table;
import berth.client.rest.ApiRoute;
import berth.model.rest.cluster.OwnerBody;
import berth.model.rest.cluster.OwnerJson;
import berth.model.text.Durations;
import berth.model.text.InvalidInputException;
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
public final class OwnerCommands extends CommandGroup {
    @Command(name = "list", aliases = "ls", description = "List the owners.", footer = "  berth owner list")
    static final class ListAll extends ListCommand {
        @Override
        protected int report() {
            return list(ApiRoute.owners(), clusterHasNo("owners."), ListAll::table);
        }

        private static Table table(List<OwnerJson> owners) {
            Table table = new Table().row("NAME", "STATE", "ATTACHMENTS", "LEASE", "EXPIRES");
            for (OwnerJson owner : owners) {
                table.row(
                        owner.name(),
                        owner.state(),
                        String.valueOf(owner.attachments().size()),
                        owner.lease(),
                        CellFormat.time(owner.expiresAt()));
            }
            return table;
        }
    }

    @Command(name = "status", description = "Show an owner and what it holds.", footer = "  berth owner status job-7")
    static final class Status extends ClientCommand {
        @Parameters(paramLabel = "OWNER", description = "The owner.")
        private String name = "";

        @Override
        protected int run() {
            return show(ApiRoute.owner(name), this::describe);
        }

        private void describe(OwnerJson owner) {
            Table table = new Table()
                    .field("Name", owner.name())
                    .field("State", owner.state())
                    .field("Lease", owner.lease())
                    .field("Expires", CellFormat.time(owner.expiresAt()));
            CommonTables.withProgressAndTrace(table, owner).print(out(), "");
            if (!owner.attachments().isEmpty()) {
                Table held = new Table().row("VOLUME", "NAME", "NODE");
                owner.attachments().forEach(each -> held.row(each.volume(), each.name(), each.node()));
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
        protected int run() {
            ApiRoute<OwnerJson> route = ApiRoute.owner(name);
            String length = lease != null
                    ? Durations.format(Durations.parse(lease, "--lease"))
                    : api().get(route).lease();
            if (length == null) {
                throw new InvalidInputException("Owner " + name + " has no lease yet. Give its length with --lease.");
            }
            return finish(
                    put(name, route, new OwnerBody(length)),
                    owner -> "The lease of " + name + " runs until " + CellFormat.time(owner.expiresAt()) + ".");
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
        protected int run() {
            ApiRoute<OwnerJson> route = ApiRoute.owner(name);
            return finish(
                    watch(name, route, time -> api().delete(route, time)), owner -> "Owner " + name + " is released.");
        }
    }
}
