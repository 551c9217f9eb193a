package berth.client;

import berth.client.rest.Json;
import berth.client.rest.Route;
import berth.model.text.Names;
import berth.model.text.Sizes;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code volume create} and {@code volume register} share. */
abstract class NewVolumeCommand extends ClientCommand {
    @Parameters(paramLabel = "ID", description = "The volume's name in berth.")
    private String id = "";

    @Option(names = "--plugin", required = true, paramLabel = "NAME", order = 1, description = "The CSI plugin.")
    private String plugin = "";

    @Option(names = "--size", paramLabel = "SIZE", order = 10, description = "The least size, such as 10GiB.")
    private @Nullable String size;

    @Option(names = "--max-size", paramLabel = "SIZE", order = 11, description = "The greatest size.")
    private @Nullable String maxSize;

    @Option(
            names = {"--access-mode", "--capability"},
            paramLabel = "MODE[:TYPE]",
            order = 12,
            description = "A way to use it. MODE is single-node-writer (the default), single-node-reader-only,"
                    + " single-node-single-writer, single-node-multi-writer, multi-node-reader-only,"
                    + " multi-node-single-writer or multi-node-multi-writer. TYPE is mount or block. Repeatable.")
    private List<String> capabilities = new ArrayList<>();

    @Option(names = "--block", order = 13, description = "Make TYPE block by default: a device with no file system.")
    private boolean block;

    @Option(names = "--fs-type", paramLabel = "TYPE", order = 14, description = "The file system, such as ext4.")
    private @Nullable String fsType;

    @Option(names = "--mount-group", paramLabel = "GROUP", order = 15, description = "The group to mount it for.")
    private @Nullable String mountGroup;

    @Option(
            names = "--parameter",
            paramLabel = "KEY=VALUE",
            order = 16,
            description = "A driver's parameter. Repeatable.")
    private List<String> parameters = new ArrayList<>();

    @Option(
            names = "--topology",
            paramLabel = "KEY=VALUE,...",
            order = 17,
            description = "A place that it must be reachable from. Repeat it for alternatives.")
    private List<String> required = new ArrayList<>();

    @Mixin
    private final ChangeableSettings changeable = new ChangeableSettings();

    /** Adds what only this command sets. */
    abstract void complete(ObjectNode body);

    @Override
    final int run() {
        Route route = Route.volume(id);
        ObjectNode body = Json.object().put("plugin", Names.require(plugin, "--plugin"));
        if (size != null) {
            Pairs.section(body, "capacity").put("min", Sizes.parse(size, "--size"));
        }
        if (maxSize != null) {
            Pairs.section(body, "capacity").put("max", Sizes.parse(maxSize, "--max-size"));
        }
        if (block || !capabilities.isEmpty()) {
            ArrayNode list = body.putArray("capabilities");
            for (String capability : capabilities.isEmpty() ? List.of("single-node-writer") : capabilities) {
                String[] parts = capability.split(":", 2);
                list.addObject()
                        .put("accessMode", parts[0])
                        .put("accessType", parts.length > 1 ? parts[1] : block ? "block" : "mount");
            }
        }
        putIfGiven(body, "fsType", fsType);
        putIfGiven(body, "mountGroup", mountGroup);
        Pairs.merge(body, "parameters", Pairs.parse(parameters, "--parameter"));
        putTopology(body, "required", required, "--topology");
        complete(body);
        changeable.writeTo(body, this::note);
        return finish(put(id, route, body), volume -> Views.readiness(id, volume));
    }

    static void putIfGiven(ObjectNode body, String field, @Nullable String value) {
        if (value != null) {
            body.put(field, value);
        }
    }

    static void putTopology(ObjectNode body, String kind, List<String> places, String option) {
        if (!places.isEmpty()) {
            ArrayNode list = Pairs.section(body, "topology").putArray(kind);
            places.forEach(place -> list.add(Pairs.parse(List.of(place.split(",", -1)), option)));
        }
    }
}
