package berth.client;

import static berth.client.Cells.text;

import berth.client.output.Table;
import berth.client.rest.Route;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The commands that read volumes. */
final class VolumeReports {
    private VolumeReports() {}

    @Command(
            name = "list",
            description = "List the volumes.",
            footer = {"  berth volume list", "  berth volume list --json | jq -r '.[].id'"})
    static final class ListAll extends ClientCommand {
        @Override
        int run() {
            return list(Route.of("volumes"), clusterHasNo("volumes."), ListAll::table);
        }

        private static Table table(List<JsonNode> volumes) {
            Table table = new Table().row("ID", "PLUGIN", "STATE", "SIZE", "ACCESS", "NODES");
            for (JsonNode volume : volumes) {
                table.row(
                        text(volume, "id"),
                        text(volume, "plugin"),
                        text(volume, "state"),
                        Cells.capacity(volume.path("capacityBytes")),
                        Views.capabilities(volume),
                        Cells.items(volume.path("attachments")).stream()
                                .map(ListAll::nodeAndState)
                                .distinct()
                                .collect(Collectors.joining(",")));
            }
            return table;
        }

        private static String nodeAndState(JsonNode attachment) {
            String state = text(attachment, "state");
            return text(attachment, "node") + (state.equals("attached") ? "" : "(" + state + ")");
        }
    }

    @Command(name = "status", description = "Show a volume and its attachments.", footer = "  berth volume status db")
    static final class Status extends ClientCommand {
        @Parameters(paramLabel = "ID", description = "The volume.")
        private String id = "";

        @Override
        int run() {
            return show(Route.volume(id), this::describe);
        }

        private void describe(JsonNode volume) {
            Table table = new Table()
                    .field("ID", text(volume, "id"))
                    .field("State", text(volume, "state"))
                    .field("Plugin", text(volume, "plugin"))
                    .field("External ID", text(volume, "externalId"))
                    .field("Name", text(volume, "name"))
                    .field("Size", Cells.capacity(volume.path("capacityBytes")))
                    .field("Least size", Cells.capacity(volume.path("capacity").path("min")))
                    .field(
                            "Greatest size",
                            Cells.capacity(volume.path("capacity").path("max")))
                    .field("Access", Views.capabilities(volume))
                    .field("File system", text(volume, "fsType"))
                    .field("Mount flags", Cells.list(volume.path("mountFlags")))
                    .field("Mount group", text(volume, "mountGroup"))
                    .field("Source", Cells.pairs(volume.path("source")))
                    .field("Topology", Cells.list(volume.path("topology").path("required")))
                    .field(
                            "Preferred topology",
                            Cells.list(volume.path("topology").path("preferred")))
                    .field("Reachable from", Cells.list(volume.path("accessibleTopology")))
                    .field("Labels", Cells.pairs(volume.path("labels")))
                    .field("Parameters", Cells.pairs(volume.path("parameters")))
                    .field("Mutable parameters", Cells.pairs(volume.path("mutableParameters")))
                    .field("Context", Cells.pairs(volume.path("context")))
                    .field("Secrets", Cells.pairs(volume.path("secrets")))
                    .field("Secrets folder", text(volume, "secretsRef"));
            Views.withProgress(table, volume)
                    .field("Trace", text(volume, "traceUrl"))
                    .print(out(), "");
            if (!volume.path("attachments").isEmpty()) {
                section("Attachments", Views.attachments(Cells.items(volume.path("attachments"))));
            }
        }
    }

    @Command(
            name = "stats",
            description = "Show how full and how healthy a volume is, on each node that has it.",
            footer = "  berth volume stats db")
    static final class Stats extends ClientCommand {
        @Parameters(paramLabel = "ID", description = "The volume.")
        private String id = "";

        @Override
        int run() {
            return list(
                    Route.volume(id).then("stats"),
                    "Volume " + id + " is not attached, so no node can say.",
                    Stats::table);
        }

        private static Table table(List<JsonNode> nodes) {
            Table table = new Table().row("NODE", "SIZE", "USED", "AVAILABLE", "INODES", "CONDITION");
            for (JsonNode node : nodes) {
                table.row(
                        text(node, "node"),
                        Cells.size(node.path("totalBytes")),
                        Cells.size(node.path("usedBytes")),
                        Cells.size(node.path("availableBytes")),
                        node.hasNonNull("totalInodes")
                                ? text(node, "usedInodes") + "/" + text(node, "totalInodes")
                                : "",
                        condition(node));
            }
            return table;
        }

        private static String condition(JsonNode node) {
            JsonNode condition = node.path("condition");
            if (node.hasNonNull("error")) {
                return "unknown: " + Cells.error(node.path("error"));
            }
            if (condition.path("abnormal").asBoolean()) {
                return "abnormal: " + text(condition, "message");
            }
            return condition.isObject() ? "normal" : "";
        }
    }
}
