package berth.client;

import static berth.client.Cells.text;

import berth.client.output.Text;
import berth.client.rest.Answer;
import berth.client.rest.Json;
import berth.client.rest.Route;
import berth.model.text.InvalidInputException;
import berth.model.text.Names;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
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
final class DetachCommand extends ClientCommand {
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
    int run() {
        if (uid != null && uid.isBlank()) {
            throw new InvalidInputException("--uid is empty. Give the attachment's uid, or leave the option out.");
        }
        if (name != null) {
            return detach(name, uid);
        }
        String onNode = node == null || node.isEmpty() || uid != null ? null : Names.require(node, "--node");
        List<JsonNode> candidates = Cells.items(api().get(Route.volume(volume)).path("attachments")).stream()
                .filter(each -> uid == null || uid.equals(text(each, "uid")))
                .filter(each -> onNode == null || onNode.equals(text(each, "node")))
                .toList();
        if (candidates.isEmpty()) {
            String which = uid != null ? " with that uid" : onNode != null ? " on node " + onNode : "";
            JsonNode nothing = Json.object().put("volume", volume).put("state", "detached");
            return print(nothing, () -> say("Volume " + volume + " has no attachment" + which + "."));
        }
        if (candidates.size() > 1) {
            throw new InvalidInputException("Volume " + volume + " has several attachments: "
                    + candidates.stream()
                            .map(each ->
                                    text(each, "name") + " (" + text(each, "state") + " on " + text(each, "node") + ")")
                            .collect(Collectors.joining(", "))
                    + ". Choose one with --name.");
        }
        // The uid spares a successor that has taken the name since it was read.
        return detach(
                text(candidates.get(0), "name"), candidates.get(0).path("uid").textValue());
    }

    private int detach(String attachment, @Nullable String only) {
        Route route = Route.attachment(volume, attachment);
        Duration time = waitTime();
        Answer answer =
                watch(volume, route, () -> api().delete(route.with("uid", only).withFlag("force", force), time));
        if (!answer.finished() && name == null && uid == null && only != null) {
            // The same command again might find the next holder as the only attachment.
            note("To wait for it again, add --uid " + Text.shellWord(only) + ".");
        }
        return finish(answer, detached -> "Attachment " + attachment + " of " + volume + " is detached.");
    }
}
