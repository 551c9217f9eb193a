package berth.client.attachment;

import berth.client.command.ClientCommand;
import berth.client.output.TerminalText;
import berth.client.rest.ApiAnswer;
import berth.client.rest.ApiRoute;
import berth.model.rest.common.GoneJson;
import berth.model.rest.volume.AttachmentJson;
import berth.model.text.InvalidInputException;
import berth.model.text.Names;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "detach",
        description = "Detach a volume. Once accepted, a detach is retried until it is done.",
        footer = {"  berth detach db", "  berth detach share --node node-2", "  berth detach db --name pg --force"})
public final class DetachCommand extends ClientCommand {
    @Parameters(paramLabel = "VOLUME", description = "The volume.")
    private String volume = "";

    @Option(names = "--name", paramLabel = "NAME", order = 1, description = "The attachment (the only one).")
    private @Nullable String name;

    @Option(
            names = "--node",
            paramLabel = "NODE",
            order = 2,
            defaultValue = "${env:BERTH_NODE}",
            description = "Without --name or --uid, choose among this node's attachments (BERTH_NODE).")
    private @Nullable String node;

    @Option(names = "--uid", paramLabel = "UID", order = 3, description = "Touch only the attachment with this uid.")
    private @Nullable String uid;

    @Option(
            names = "--force",
            order = 4,
            description = "Give up on a call that the driver keeps refusing. Refused while the volume is mounted on a"
                    + " node that is not fenced.")
    private boolean force;

    @Override
    protected int run() {
        if (uid != null && uid.isBlank()) {
            throw new InvalidInputException("--uid is empty. Give the attachment's uid, or leave the option out.");
        }
        if (name != null) {
            return detach(name, uid);
        }
        String onNode = node == null || node.isEmpty() || uid != null ? null : Names.require(node, "--node");
        List<AttachmentJson> candidates = api().get(ApiRoute.volume(volume)).attachments().stream()
                .filter(each -> uid == null || uid.equals(each.uid()))
                .filter(each -> onNode == null || onNode.equals(each.node()))
                .toList();
        if (candidates.isEmpty()) {
            String which = uid != null ? " with that uid" : onNode != null ? " on node " + onNode : "";
            GoneJson nothing = new GoneJson(null, null, volume, AttachmentJson.DETACHED);
            return print(nothing, () -> say("Volume " + volume + " has no attachment" + which + "."));
        }
        if (candidates.size() > 1) {
            throw new InvalidInputException("Volume " + volume + " has several attachments: "
                    + candidates.stream()
                            .map(each -> each.name() + " (" + each.state() + " on " + each.node() + ")")
                            .collect(Collectors.joining(", "))
                    + ". Choose one with --name.");
        }
        // Another attachment may take the name after this read. With the uid, that one is left alone.
        return detach(candidates.get(0).name(), candidates.get(0).uid());
    }

    private int detach(String attachment, @Nullable String only) {
        ApiRoute<AttachmentJson> route = ApiRoute.attachment(volume, attachment);
        ApiAnswer<AttachmentJson> answer = watch(
                volume, route, time -> api().delete(route.with("uid", only).withFlag("force", force), time));
        if (!answer.finished() && name == null && uid == null && only != null) {
            // Repeated as it is, the command could find only the next holder's attachment, and detach that.
            note("To wait for it again, add --uid " + TerminalText.shellWord(only) + ".");
        }
        return finish(answer, detached -> "Attachment " + attachment + " of " + volume + " is detached.");
    }
}
