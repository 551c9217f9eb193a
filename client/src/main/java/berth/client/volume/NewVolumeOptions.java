package berth.client.volume;

import berth.client.command.KeyValueOptions;
import berth.model.rest.volume.CapabilityJson;
import berth.model.rest.volume.VolumeBody;
import berth.model.rest.volume.VolumeBodyBuilder;
import berth.model.text.Names;
import berth.model.text.Sizes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a new volume that a class takes too. */
final class NewVolumeOptions {
    @Option(names = "--plugin", paramLabel = "NAME", order = 1, description = "The CSI plugin.")
    private @Nullable String plugin;

    @Option(
            names = "--node",
            paramLabel = "NAME",
            order = 9,
            description = "Make it where this node can reach it. A node-local plugin needs one.")
    private @Nullable String node;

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
    private final MutableVolumeOptions changeable = new MutableVolumeOptions();

    boolean hasPlugin() {
        return plugin != null;
    }

    /** {@code more} adds what only one command sets. */
    VolumeBody toBody(Consumer<VolumeBodyBuilder> more, Consumer<String> warnings) {
        String pluginName = plugin == null ? null : Names.require(plugin, "--plugin");
        VolumeBodyBuilder body = new VolumeBodyBuilder()
                .node(node == null ? null : Names.require(node, "--node"))
                .minBytes(size == null ? null : Sizes.parse(size, "--size"))
                .maxBytes(maxSize == null ? null : Sizes.parse(maxSize, "--max-size"))
                .capabilities(capabilities())
                .fsType(fsType)
                .mountGroup(mountGroup)
                .parameters(KeyValueOptions.parse(parameters, "--parameter"))
                .requiredTopology(topologies(required, "--topology"));
        more.accept(body);
        changeable.writeTo(body, warnings);
        return body.build(pluginName);
    }

    static List<Map<String, String>> topologies(List<String> values, String option) {
        return values.stream()
                .map(value -> KeyValueOptions.parse(List.of(value.split(",", -1)), option))
                .toList();
    }

    private List<CapabilityJson> capabilities() {
        List<String> given = block && capabilities.isEmpty() ? List.of("single-node-writer") : capabilities;
        return given.stream()
                .map(capability -> capability.split(":", 2))
                .map(parts -> new CapabilityJson(parts[0], parts.length > 1 ? parts[1] : block ? "block" : "mount"))
                .toList();
    }
}
