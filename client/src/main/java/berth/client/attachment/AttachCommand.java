package berth.client.attachment;

import berth.client.command.ClientCommand;
import berth.client.command.CommandFailure;
import berth.client.output.CellFormat;
import berth.client.rest.ApiAnswer;
import berth.client.rest.ApiRoute;
import berth.model.rest.volume.AttachmentBody;
import berth.model.rest.volume.AttachmentJson;
import berth.model.text.Durations;
import berth.model.text.InvalidInputException;
import berth.model.text.Names;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "attach",
        description = "Attach a volume to a node, and print its path there.",
        footer = {
            "  berth attach db --node node-1",
            "  data=$(berth attach db --node node-2 --name standby --queue --wait 10m)"
        })
public final class AttachCommand extends ClientCommand {
    @Parameters(paramLabel = "VOLUME", description = "The volume.")
    private String volume = "";

    @Option(
            names = "--node",
            paramLabel = "NODE",
            order = 1,
            defaultValue = "${env:BERTH_NODE}",
            description = "The node (BERTH_NODE).")
    private @Nullable String node;

    @Option(names = "--name", paramLabel = "NAME", order = 2, description = "The attachment's name (the node's).")
    private @Nullable String name;

    @Option(names = "--read-only", order = 3, description = "Attach it for reading only.")
    private boolean readOnly;

    @Option(names = "--queue", order = 4, description = "If it is held elsewhere, wait for a turn.")
    private boolean queue;

    @Option(names = "--owner", paramLabel = "OWNER", order = 5, description = "Detach it when this owner is released.")
    private @Nullable String owner;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            order = 6,
            description = "Undo the attach if it takes longer than this.")
    private @Nullable String timeout;

    @Option(names = "--access-mode", paramLabel = "MODE", order = 7, description = "One of the volume's access modes.")
    private @Nullable String accessMode;

    @Option(names = "--access-type", paramLabel = "TYPE", order = 8, description = "mount or block.")
    private @Nullable String accessType;

    @Override
    protected int run() {
        if (node == null || node.isEmpty()) {
            throw new InvalidInputException("Name the node with --node or BERTH_NODE. `berth node list` shows them.");
        }
        AttachmentBody body = new AttachmentBody(
                Names.require(node, "--node"),
                readOnly,
                owner == null ? null : Names.require(owner, "--owner"),
                queue,
                timeout == null ? null : Durations.format(Durations.parse(timeout, "--timeout")),
                accessMode,
                accessType);
        // The default name is the node's. So a repeat means the same attachment, and another node's attach conflicts.
        ApiAnswer<AttachmentJson> answer =
                put(volume, ApiRoute.attachment(volume, Objects.requireNonNullElse(name, node)), body);
        if (answer.finished() && !AttachmentJson.ATTACHED.equals(answer.body().state())) {
            throw new CommandFailure("Volume " + volume + " was detached before it was ready. `berth explain " + volume
                    + "` shows by whom.");
        }
        return finish(answer, attachment -> CellFormat.text(attachment.path()));
    }
}
