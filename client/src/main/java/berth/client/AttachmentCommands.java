package berth.client;

import berth.client.rest.Route;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "attachment", description = "List attachments.", subcommands = AttachmentCommands.ListAll.class)
final class AttachmentCommands extends CommandGroup {
    @Command(
            name = "list",
            description = "List the attachments of all volumes.",
            footer = {"  berth attachment list --node node-1", "  berth attachment list --state detaching"})
    static final class ListAll extends ClientCommand {
        @Option(names = "--node", paramLabel = "NODE", order = 1, description = "Only those on this node.")
        private @Nullable String node;

        @Option(names = "--owner", paramLabel = "OWNER", order = 2, description = "Only those of this owner.")
        private @Nullable String owner;

        @Option(
                names = "--state",
                paramLabel = "STATE",
                order = 3,
                description = "Only those that are attaching, attached, detaching or failed.")
        private @Nullable String state;

        @Override
        int run() {
            Route route = Route.of("attachments")
                    .with("node", node)
                    .with("owner", owner)
                    .with("state", state);
            return list(route, clusterHasNo("such attachments."), Views::attachments);
        }
    }
}
