package berth.client.output;

import berth.model.rest.common.CallErrorJson;
import berth.model.rest.volume.AutoGrowJson;
import berth.model.rest.volume.CapabilityJson;
import berth.model.rest.volume.ConditionJson;
import berth.model.text.Sizes;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Formats the API's values for people. Whatever is absent becomes the empty string. */
public final class CellFormat {
    private CellFormat() {}

    public static String text(@Nullable Object value) {
        return Objects.toString(value, "");
    }

    public static String size(@Nullable Long bytes) {
        return bytes == null ? "" : Sizes.format(bytes);
    }

    /** To CSI, a capacity of zero is an unknown one. */
    public static String capacity(@Nullable Long bytes) {
        return bytes == null || bytes == 0 ? "" : size(bytes);
    }

    public static String yesNo(boolean flag) {
        return flag ? "yes" : "no";
    }

    public static String time(@Nullable Instant instant) {
        return instant == null ? "" : instant.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    public static String duration(@Nullable Long millis) {
        if (millis == null) {
            return "";
        }
        if (millis < 1_000) {
            return millis + "ms";
        }
        return millis < 60_000
                ? millis / 1_000 + "." + millis % 1_000 / 100 + "s"
                : millis / 60_000 + "m" + millis % 60_000 / 1_000 + "s";
    }

    public static String pairs(@Nullable Map<String, String> map) {
        return map == null ? "" : join(map.entrySet(), pair -> pair.getKey() + "=" + text(pair.getValue()), ",");
    }

    public static String topologies(@Nullable List<Map<String, String>> topologies) {
        return topologies == null ? "" : join(topologies, CellFormat::pairs, " ");
    }

    public static String capabilities(@Nullable List<CapabilityJson> capabilities) {
        return capabilities == null
                ? ""
                : join(
                        capabilities,
                        each -> each.accessMode() + ("block".equals(each.accessType()) ? ":block" : ""),
                        ",");
    }

    /** The call, its gRPC code and the driver's message. */
    public static String error(@Nullable CallErrorJson error) {
        return error == null ? "" : (text(error.rpc()) + " " + error.code()).strip() + ": " + error.message();
    }

    /** Empty unless it is abnormal. */
    public static String condition(@Nullable ConditionJson condition) {
        if (condition == null || !condition.abnormal()) {
            return "";
        }
        String since = time(condition.since());
        return "abnormal" + (since.isEmpty() ? "" : " since " + since) + ": " + text(condition.message());
    }

    public static <T> String join(Collection<T> items, Function<T, String> format, String separator) {
        StringJoiner joined = new StringJoiner(separator);
        items.forEach(item -> joined.add(format.apply(item)));
        return joined.toString();
    }

    /** CSI's calls keep their names, which a driver's log has too. berth's own steps are said in words. */
    public static String step(@Nullable String step) {
        return switch (text(step)) {
            case "ReserveExternalId" -> "checking that no other volume has its disk";
            case "ReleaseExternalId" -> "releasing its disk's ID";
            case "RevertVolume" -> "copying the snapshot";
            case "RunFenceCommand" -> "running the fence command";
            case "UnknownStep" -> "a step of a newer berth";
            default -> text(step).replace("+", " and ");
        };
    }

    public static String autoGrow(@Nullable AutoGrowJson policy) {
        return policy == null
                ? ""
                : "by " + policy.by() + " when " + policy.whenUsed() + " full, up to " + size(policy.max());
    }
}
