package berth.client.attachment;

import berth.client.command.CommandGroup;
import berth.client.command.ListCommand;
import berth.client.output.CommonTables;
import berth.client.rest.ApiRoute;
import berth.model.rest.volume.AttachmentJson;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "attachment", description = "List attachments.", subcommands = AttachmentCommands.ListAll.class)
public final class AttachmentCommands extends CommandGroup {
    @Command(
            name = "list",
            aliases = "ls",
            description = "List the attachments of all volumes.",
            footer = {"  berth attachment list --node node-1", "  berth attachment list --state detaching"})
    static final class ListAll extends ListCommand {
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
        protected int report() {
            ApiRoute<AttachmentJson> route = ApiRoute.attachments()
                    .with("node", node)
                    .with("owner", owner)
                    .with("state", state);
            return list(route, clusterHasNo("such attachments."), CommonTables::attachments);
        }
    }
}
