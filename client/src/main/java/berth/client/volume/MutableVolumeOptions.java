package berth.client.volume;

import berth.client.command.KeyValueOptions;
import berth.model.rest.volume.AutoGrowJson;
import berth.model.rest.volume.OwnershipJson;
import berth.model.rest.volume.VolumeBodyBuilder;
import berth.model.text.InvalidInputException;
import berth.model.text.Sizes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that a volume takes both when it is made and later. */
final class MutableVolumeOptions {
    private static final Pattern OWNER = Pattern.compile("([0-9]{1,10})?(?::([0-9]{1,10}))?");
    private static final String NONE = "none";

    @Mixin
    private final DriverOptions driver = new DriverOptions();

    @Option(
            names = "--label",
            paramLabel = "KEY=VALUE",
            order = 45,
            description = "A note for you and your tools. Repeatable.")
    private List<String> labels = new ArrayList<>();

    @Option(
            names = "--protected",
            negatable = true,
            order = 46,
            description = "Refuse to delete it, or stop refusing. Without either, it stays as it is.")
    private @Nullable Boolean isProtected;

    @Option(
            names = "--chown",
            paramLabel = "UID[:GID]",
            order = 47,
            description =
                    "Who owns its top directory from the next attach on. \"none\" leaves owner and mode alone again.")
    private @Nullable String owner;

    @Option(
            names = "--chmod",
            paramLabel = "MODE",
            order = 48,
            description = "The mode of its top directory, such as 0770.")
    private @Nullable String mode;

    @Option(
            names = "--grow-up-to",
            paramLabel = "SIZE",
            order = 42,
            description = "Have it grow by itself as it fills, up to this size. \"none\" turns that off.")
    private @Nullable String growUpTo;

    @Option(
            names = "--grow-when",
            paramLabel = "PERCENT",
            order = 43,
            description = "How full it must be to grow (80%%).")
    private @Nullable String growWhen;

    @Option(
            names = "--grow-by",
            paramLabel = "AMOUNT",
            order = 44,
            description = "A share of its size, or a size (25%%).")
    private @Nullable String growBy;

    boolean stopsGrowth() {
        return NONE.equals(growUpTo);
    }

    boolean isEmpty() {
        return driver.isEmpty()
                && labels.isEmpty()
                && isProtected == null
                && owner == null
                && mode == null
                && growUpTo == null
                && growWhen == null
                && growBy == null;
    }

    boolean dropsOwnership() {
        return NONE.equals(owner);
    }

    void writeTo(VolumeBodyBuilder body, Consumer<String> warnings) {
        body.labels(KeyValueOptions.parse(labels, "--label")).isProtected(isProtected);
        if (owner != null || mode != null) {
            Matcher ids = OWNER.matcher(owner == null || dropsOwnership() ? "" : owner);
            if (!ids.matches() || "".equals(owner)) {
                throw new InvalidInputException(
                        "--chown takes numbers, since names differ between hosts. Write it like 999 or 999:999.");
            }
            body.ownership(new OwnershipJson(number(ids.group(1)), number(ids.group(2)), mode));
        }
        if (stopsGrowth()) {
            body.autoGrow(new AutoGrowJson(null, null, null));
        } else if (growUpTo != null || growWhen != null || growBy != null) {
            body.autoGrow(new AutoGrowJson(
                    growWhen, growBy, growUpTo == null ? null : Sizes.parse(growUpTo, "--grow-up-to")));
        }
        driver.writeTo(body, warnings);
    }

    private static @Nullable Long number(@Nullable String digits) {
        return digits == null ? null : Long.valueOf(digits);
    }
}
