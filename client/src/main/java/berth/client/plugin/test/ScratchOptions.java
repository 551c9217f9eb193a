package berth.client.plugin.test;

import berth.client.command.KeyValueOptions;
import berth.client.rest.ApiClient;
import berth.client.rest.ApiRoute;
import berth.client.volume.DriverOptions;
import berth.model.rest.volume.CapabilityJson;
import berth.model.rest.volume.ClassJson;
import berth.model.rest.volume.VolumeBody.Range;
import berth.model.rest.volume.VolumeBodyBuilder;
import berth.model.text.InvalidInputException;
import berth.model.text.Sizes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that describe the scratch volumes. They mean what they do for {@code volume create}. */
final class ScratchOptions {
    private static final long DEFAULT_BYTES = 1L << 30;

    @Option(names = "--class", paramLabel = "NAME", order = 10, description = "Make the volumes from this class.")
    private @Nullable String className;

    @Option(names = "--size", paramLabel = "SIZE", order = 11, description = "Their first size (the class's, or 1GiB).")
    private @Nullable String size;

    @Option(
            names = "--access-mode",
            paramLabel = "MODE",
            order = 12,
            description = "Their access mode (single-node-writer).")
    private @Nullable String accessMode;

    @Option(names = "--block", order = 13, description = "Test block devices instead of file systems.")
    private boolean block;

    @Option(names = "--fs-type", paramLabel = "TYPE", order = 14, description = "The file system, such as ext4.")
    private @Nullable String fsType;

    @Option(
            names = "--parameter",
            paramLabel = "KEY=VALUE",
            order = 15,
            description = "A driver's parameter. Repeatable.")
    private List<String> parameters = new ArrayList<>();

    @Mixin
    private final DriverOptions forDriver = new DriverOptions();

    /** Needs no API, so that a mistake in an option is reported first. */
    VolumeBodyBuilder parse(Consumer<String> warnings) {
        VolumeBodyBuilder body = new VolumeBodyBuilder()
                .className(className)
                .minBytes(size == null ? null : Sizes.parse(size, "--size"))
                .fsType(fsType)
                .parameters(KeyValueOptions.parse(parameters, "--parameter"))
                // A class may protect its volumes, and these must be deleted.
                .isProtected(false);
        if (accessMode != null || block) {
            String mode = Objects.requireNonNullElse(accessMode, "single-node-writer");
            body.capabilities(List.of(new CapabilityJson(mode, block ? "block" : "mount")));
        }
        forDriver.writeTo(body, warnings);
        return body;
    }

    Optional<ClassJson> volumeClass(ApiClient api, String plugin) {
        Optional<ClassJson> found = Optional.ofNullable(className).map(name -> api.get(ApiRoute.volumeClass(name)));
        found.map(ClassJson::plugin).filter(other -> !other.equals(plugin)).ifPresent(other -> {
            throw new InvalidInputException("Class " + className + " is for plugin " + other + ", not " + plugin + ".");
        });
        return found;
    }

    /** Growth needs a size to start from, and some drivers give none unless they are asked for one. */
    void defaultSize(VolumeBodyBuilder body, Optional<ClassJson> volumeClass) {
        if (size == null) {
            Optional<Range> range = volumeClass.map(ClassJson::capacity);
            long most = range.map(Range::max).filter(max -> max > 0).orElse(DEFAULT_BYTES);
            body.minBytes(range.map(Range::min).filter(min -> min > 0).orElse(Math.min(most, DEFAULT_BYTES)));
        }
    }
}
