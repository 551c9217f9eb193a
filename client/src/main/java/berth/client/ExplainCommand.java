package berth.client;

import static berth.client.Cells.text;

import berth.client.output.Table;
import berth.client.rest.ApiException;
import berth.client.rest.Json;
import berth.client.rest.Route;
import berth.model.text.InvalidInputException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "explain",
        description = "Say who holds a volume, what it did lately, what it waits for, and what would resolve that.",
        footer = {"  berth explain db", "  berth explain db --json | jq -r '.remedies[].command'"})
final class ExplainCommand extends ClientCommand {
    @Parameters(paramLabel = "VOLUME", description = "The volume.")
    private String id = "";

    @Option(names = "--last", paramLabel = "N", order = 1, description = "How many steps to show (15).")
    private int last = 15;

    @Override
    int run() {
        if (last < 0) {
            throw new InvalidInputException("--last is negative. Give a number of steps.");
        }
        JsonNode volume;
        try {
            volume = api().get(Route.volume(id));
        } catch (ApiException e) {
            if (e.code().equals("volume-terminated")) {
                return explainTermination(e);
            }
            throw e;
        }
        List<JsonNode> attachments = Cells.items(volume.path("attachments"));
        List<JsonNode> steps =
                ifAvailable("timeline", () -> api().list(Route.volume(id).then("timeline")));
        List<JsonNode> timeline = steps.subList(Math.max(0, steps.size() - last), steps.size());
        Set<String> unreachable = unreachableAmong(attachments);
        Remedies remedies = new Remedies(volume, api().cluster(), connection.flagsGiven(), unreachable);

        ObjectNode result = Json.object().set("volume", volume);
        result.putArray("timeline").addAll(timeline);
        ArrayNode advice = result.putArray("remedies");
        remedies.forVolume().forEach(remedy -> advice.add(toJson(remedy)));
        for (JsonNode attachment : attachments) {
            remedies.forAttachment(attachment)
                    .forEach(remedy -> advice.add(toJson(remedy).put("attachment", text(attachment, "name"))));
        }
        return print(result, () -> {
            describeVolume(volume, attachments, remedies);
            attachments.forEach(each -> describeAttachment(each, unreachable, remedies));
            if (!timeline.isEmpty()) {
                section("Timeline", table(timeline));
            }
            if (volume.hasNonNull("traceUrl")) {
                say("");
                say("Trace: " + text(volume, "traceUrl"));
            }
        });
    }

    private int explainTermination(ApiException terminated) {
        List<Remedy> remedies = new Remedies(
                        Json.object().put("id", id), api().cluster(), connection.flagsGiven(), Set.of())
                .forTerminatedWorkflow();
        ObjectNode result = Json.object().set("problem", terminated.problem());
        result.putArray("remedies")
                .addAll(remedies.stream().map(ExplainCommand::toJson).toList());
        return print(result, () -> {
            say(terminated.getMessage());
            advise(remedies);
        });
    }

    private void describeVolume(JsonNode volume, List<JsonNode> attachments, Remedies remedies) {
        String holders = attachments.stream()
                .filter(each -> List.of("attached", "detaching").contains(text(each, "state")))
                .map(each -> "attachment " + text(each, "name") + " on " + text(each, "node"))
                .collect(Collectors.joining(", "));
        boolean waits =
                volume.hasNonNull("waitingFor") || attachments.stream().anyMatch(each -> each.hasNonNull("waitingFor"));
        say("Volume " + id + " (plugin " + text(volume, "plugin") + ") is " + text(volume, "state") + ". "
                + (holders.isEmpty() ? "Nobody holds it." : "It is held by " + holders + ".")
                + (waits ? "" : " Nothing is waiting."));
        Views.withProgress(new Table(), volume).print(out(), "  ");
        advise(remedies.forVolume());
    }

    private void describeAttachment(JsonNode attachment, Set<String> unreachable, Remedies remedies) {
        String node = text(attachment, "node");
        Table details = new Table()
                .field("Since", Cells.time(attachment.path("since")))
                .field("Owner", text(attachment, "owner"))
                .field("Path", text(attachment, "path"));
        section(
                "Attachment " + text(attachment, "name") + " is " + text(attachment, "state") + " on " + node
                        + (attachment.path("readOnly").asBoolean() ? ", read-only" : "")
                        + (unreachable.contains(node) ? ". That node is unreachable." : "."),
                Views.withProgress(details, attachment));
        advise(remedies.forAttachment(attachment));
    }

    private void advise(List<Remedy> remedies) {
        if (!remedies.isEmpty()) {
            say("");
        }
        for (Remedy remedy : remedies) {
            say("  " + remedy.advice() + ":");
            say("      " + remedy.command());
        }
    }

    private Set<String> unreachableAmong(List<JsonNode> attachments) {
        Set<String> used = attachments.stream().map(each -> text(each, "node")).collect(Collectors.toSet());
        Supplier<List<JsonNode>> nodes = () -> used.stream()
                .flatMap(node -> api().find(Route.node(node)).stream())
                .toList();
        return ifAvailable("state of its nodes", nodes).stream()
                .filter(node -> text(node, "state").equals("unreachable"))
                .map(node -> text(node, "name"))
                .collect(Collectors.toSet());
    }

    /** This command is for bad days, so it tells what it can. */
    private List<JsonNode> ifAvailable(String what, Supplier<List<JsonNode>> read) {
        try {
            return read.get();
        } catch (ApiException e) {
            note("berth: warning: The " + what + " could not be read. " + e.getMessage());
            return List.of();
        }
    }

    private static Table table(List<JsonNode> timeline) {
        Table table = new Table().row("AT", "NODE", "TOOK", "WHAT");
        for (JsonNode step : timeline) {
            JsonNode error = step.path("error");
            table.row(
                    Cells.time(step.path("at")),
                    text(step, "node"),
                    Cells.duration(step.path("durationMs")),
                    text(step, "what")
                            + (step.hasNonNull("by") ? " (by " + text(step, "by") + ")" : "")
                            + (error.isObject() ? " -> " + text(error, "code") + ": " + text(error, "message") : ""));
        }
        return table;
    }

    private static ObjectNode toJson(Remedy remedy) {
        return Json.object().put("advice", remedy.advice()).put("command", remedy.command());
    }
}
