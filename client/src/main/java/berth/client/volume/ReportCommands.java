package berth.client.volume;

import berth.client.command.ClientCommand;
import berth.client.command.KeyValueOptions;
import berth.client.command.ListCommand;
import berth.client.output.CellFormat;
import berth.client.output.CommonTables;
import berth.client.output.Table;
import berth.client.rest.ApiException;
import berth.client.rest.ApiRoute;
import berth.model.rest.volume.AttachmentJson;
import berth.model.rest.volume.SourceJson;
import berth.model.rest.volume.StatsJson;
import berth.model.rest.volume.TopologyJson;
import berth.model.rest.volume.UsageJson;
import berth.model.rest.volume.VolumeJson;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that read volumes. */
final class ReportCommands {
    private ReportCommands() {}

    @Command(
            name = "list",
            aliases = "ls",
            description = "List the volumes.",
            footer = {"  berth volume list --label tier=db", "  berth volume list --json | jq -r '.[].id'"})
    static final class ListAll extends ListCommand {
        @Option(
                names = "--label",
                paramLabel = "KEY=VALUE",
                order = 1,
                description = "Only those with this label. Repeatable.")
        private List<String> labels = new ArrayList<>();

        @Option(names = "--plugin", paramLabel = "NAME", order = 2, description = "Only those of this plugin.")
        private @Nullable String plugin;

        @Option(
                names = "--state",
                paramLabel = "STATE",
                order = 3,
                description = "Only those that are creating, ready or deleting.")
        private @Nullable String state;

        @Override
        protected int report() {
            ApiRoute<VolumeJson> route = ApiRoute.volumes()
                    .withPairs("label", KeyValueOptions.parse(labels, "--label"))
                    .with("plugin", plugin)
                    .with("state", state);
            return list(
                    route,
                    clusterHasNo(labels.isEmpty() && plugin == null && state == null ? "volumes." : "such volumes."),
                    this::table);
        }

        private Table table(List<VolumeJson> volumes) {
            Map<String, UsageJson> usage = quiet
                            || volumes.stream()
                                    .allMatch(each -> each.attachments().isEmpty())
                    ? Map.of()
                    : usage();
            Table table = new Table().row("ID", "PLUGIN", "STATE", "SIZE", "ACCESS", "NODES");
            for (VolumeJson volume : volumes) {
                table.row(
                        volume.id(),
                        volume.plugin(),
                        volume.state(),
                        CellFormat.capacity(volume.capacityBytes()),
                        CellFormat.capabilities(volume.capabilities()),
                        volume.attachments().stream()
                                .map(ListAll::nodeAndState)
                                .distinct()
                                .collect(Collectors.joining(",")));
            }
            return table.columnIfAny(
                            "USED",
                            volumes.stream()
                                    .map(each -> used(each, usage.get(each.id())))
                                    .toList())
                    .columnIfAny(
                            "CONDITION",
                            volumes.stream()
                                    .map(each -> CellFormat.condition(each.condition()))
                                    .toList());
        }

        /** An API of 0.1.0 has no readings. */
        private Map<String, UsageJson> usage() {
            try {
                return api().list(ApiRoute.inCluster("usage", UsageJson.class).with("limit", "1000")).stream()
                        .collect(Collectors.toMap(UsageJson::volume, reading -> reading, (one, other) -> one));
            } catch (ApiException e) {
                if (!e.isNotFound()) {
                    warn("How full the volumes are could not be read. " + e.getMessage());
                }
                return Map.of();
            }
        }

        private static String used(VolumeJson volume, @Nullable UsageJson reading) {
            return reading != null
                            && volume.attachments().stream()
                                    .anyMatch(each -> each.node().equals(reading.node()))
                    ? reading.percentUsed() + "%"
                    : "";
        }

        private static String nodeAndState(AttachmentJson attachment) {
            String state = attachment.state();
            return attachment.node() + (AttachmentJson.ATTACHED.equals(state) ? "" : "(" + state + ")");
        }
    }

    @Command(name = "status", description = "Show a volume and its attachments.", footer = "  berth volume status db")
    static final class Status extends ClientCommand {
        @Parameters(paramLabel = "ID", description = "The volume.")
        private String id = "";

        @Override
        protected int run() {
            return show(ApiRoute.volume(id), this::describe);
        }

        private void describe(VolumeJson volume) {
            TopologyJson topology = Objects.requireNonNullElse(volume.topology(), new TopologyJson(null, null));
            Table table = new Table()
                    .field("ID", volume.id())
                    .field("UID", volume.uid())
                    .field("State", volume.state())
                    .field("Condition", CellFormat.condition(volume.condition()))
                    .field("Protected", volume.isProtected() ? "yes" : "")
                    .field("Plugin", volume.plugin())
                    .field("Class", volume.className())
                    .field("Node", volume.node())
                    .field("External ID", volume.externalId())
                    .field("Name", volume.name())
                    .field("Size", CellFormat.capacity(volume.capacityBytes()))
                    .field("Least size", CellFormat.capacity(volume.capacity().min()))
                    .field(
                            "Greatest size",
                            CellFormat.capacity(volume.capacity().max()))
                    .field("Grows", CellFormat.autoGrow(volume.autoGrow()))
                    .field("Before its revert", volume.replaced())
                    .field("Access", CellFormat.capabilities(volume.capabilities()))
                    .field("File system", volume.fsType())
                    .field("Mount flags", String.join(" ", volume.mountFlags()))
                    .field("Mount group", volume.mountGroup())
                    .field("Ownership", ClassCommands.ownership(volume.ownership()))
                    .field("Source", source(volume.source()))
                    .field("Topology", CellFormat.topologies(topology.required()))
                    .field("Preferred topology", CellFormat.topologies(topology.preferred()))
                    .field("Reachable from", CellFormat.topologies(volume.accessibleTopology()))
                    .field("Labels", CellFormat.pairs(volume.labels()))
                    .field("Parameters", CellFormat.pairs(volume.parameters()))
                    .field("Mutable parameters", CellFormat.pairs(volume.mutableParameters()))
                    .field("Context", CellFormat.pairs(volume.context()))
                    .field("Secrets", CellFormat.pairs(volume.secrets()))
                    .field("Secrets folder", volume.secretsRef())
                    .field("Secrets folders", CellFormat.pairs(volume.secretsRefs()));
            CommonTables.withProgressAndTrace(table, volume).print(out(), "");
            if (!volume.attachments().isEmpty()) {
                section("Attachments", CommonTables.attachments(volume.attachments()));
            }
        }

        private static String source(@Nullable SourceJson source) {
            if (source == null) {
                return "";
            }
            Map<String, String> kinds = new LinkedHashMap<>();
            kinds.put("snapshot", source.snapshot());
            kinds.put("volume", source.volume());
            kinds.put("externalSnapshot", source.externalSnapshot());
            kinds.put("externalVolume", source.externalVolume());
            kinds.values().removeIf(Objects::isNull);
            return CellFormat.pairs(kinds);
        }
    }

    @Command(
            name = "stats",
            description = "Show how full and how healthy a volume is, on each node that has it.",
            footer = "  berth volume stats db")
    static final class Stats extends ListCommand {
        @Parameters(paramLabel = "ID", description = "The volume.")
        private String id = "";

        @Override
        protected int report() {
            return list(
                    ApiRoute.volume(id).then("stats", StatsJson.class),
                    "Volume " + id + " is not attached, so no node can say.",
                    Stats::table);
        }

        private static Table table(List<StatsJson> nodes) {
            Table table = new Table().row("NODE", "SIZE", "USED", "AVAILABLE", "INODES", "CONDITION");
            for (StatsJson node : nodes) {
                table.row(
                        node.node(),
                        CellFormat.size(node.totalBytes()),
                        CellFormat.size(node.usedBytes()),
                        CellFormat.size(node.availableBytes()),
                        node.totalInodes() != null ? CellFormat.text(node.usedInodes()) + "/" + node.totalInodes() : "",
                        condition(node));
            }
            return table;
        }

        private static String condition(StatsJson node) {
            StatsJson.Condition condition = node.condition();
            if (node.error() != null) {
                return "unknown: " + node.error();
            }
            return condition == null ? "" : condition.abnormal() ? "abnormal: " + condition.message() : "normal";
        }
    }
}
