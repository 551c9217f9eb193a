package berth.client;

import static berth.client.Cells.text;

import berth.client.output.Table;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.Collectors;

/** The tables that more than one command prints. */
final class Views {
    private Views() {}

    static Table attachments(List<JsonNode> attachments) {
        Table table =
                new Table().row("VOLUME", "NAME", "NODE", "STATE", "ACCESS", "OWNER", "WAITING", "PATH OR REASON");
        for (JsonNode each : attachments) {
            table.row(
                    text(each, "volume"),
                    text(each, "name"),
                    text(each, "node"),
                    text(each, "state"),
                    each.path("readOnly").asBoolean() ? "ro" : "rw",
                    text(each, "owner"),
                    text(each, "waitingFor"),
                    each.hasNonNull("reason") ? text(each, "reason") : text(each, "path"));
        }
        return table;
    }

    /** Adds what anything unfinished has to say for itself. */
    static Table withProgress(Table table, JsonNode thing) {
        int attempts = thing.path("attempts").asInt();
        table.field(
                        "Step",
                        text(thing, "step") + (thing.hasNonNull("step") && attempts > 1 ? ", attempt " + attempts : ""))
                .field("Waiting for", text(thing, "waitingFor"))
                .field("Reason", text(thing, "reason"))
                .field("Last error", Cells.error(thing.path("lastError")))
                .field("Next retry", Cells.time(thing.path("nextRetryAt")));
        thing.path("warnings").forEach(warning -> table.field("Warning", warning.asText()));
        return table;
    }

    static String capabilities(JsonNode volume) {
        return Cells.items(volume.path("capabilities")).stream()
                .map(each ->
                        text(each, "accessMode") + (text(each, "accessType").equals("block") ? ":block" : ""))
                .collect(Collectors.joining(","));
    }

    /** Reads like "db is ready (10GiB)." */
    static String readiness(String id, JsonNode volume) {
        String size = Cells.capacity(volume.path("capacityBytes"));
        return "Volume " + id + " is " + volume.path("state").asText("ready")
                + (size.isEmpty() ? "." : " (" + size + ").");
    }
}
