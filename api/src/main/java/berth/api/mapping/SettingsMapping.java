package berth.api.mapping;

import static berth.api.mapping.OptionalFields.ifPresent;
import static java.util.Objects.requireNonNullElse;

import berth.model.csi.CsiRpc;
import berth.model.rest.cluster.PluginSettingsJson;
import berth.model.spec.NamePattern;
import berth.model.spec.PluginSettings;
import berth.model.text.Durations;
import berth.model.text.InvalidInputException;
import berth.workflows.step.StepKind;
import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A plugin's settings, from and to their JSON. */
public final class SettingsMapping {
    private static final Duration SHORTEST_TIMEOUT = Duration.ofMillis(100);

    /** After a worker's death, the opposite of its call waits this long. */
    private static final Duration LONGEST_TIMEOUT = Duration.ofHours(24);

    /** The other calls change nothing, and have short deadlines of their own. */
    private static final List<String> TIMED = Stream.concat(
                    Stream.of(PluginSettings.OTHER_CALLS, CsiRpc.LIST_VOLUMES.wireName()),
                    Stream.of(StepKind.values())
                            .flatMap(kind -> kind.rpcs().stream())
                            .map(CsiRpc::wireName))
            .distinct()
            .toList();

    private SettingsMapping() {}

    public static PluginSettings parse(PluginSettingsJson body) {
        PluginSettings usual = PluginSettings.DEFAULTS;
        Map<String, Duration> timeouts = new TreeMap<>();
        RequestText.withKeysAmong(TIMED, RequestText.map(body.timeouts(), "timeouts"), "timeouts")
                .forEach((rpc, text) -> timeouts.put(rpc, timeout(text, "timeouts." + rpc)));
        return new PluginSettings(
                timeouts,
                requireNonNullElse(body.validate(), usual.validate()),
                requireNonNullElse(body.serial(), usual.serial()),
                ifPresent(body.volumeName(), NamePattern::new),
                requireNonNullElse(body.checkAnswers(), usual.checkAnswers()),
                requireNonNullElse(body.detachFences(), usual.detachFences()),
                requireNonNullElse(body.nodeLocal(), usual.nodeLocal()));
    }

    public static PluginSettingsJson answer(PluginSettings settings) {
        return new PluginSettingsJson(
                Maps.transformValues(settings.timeouts(), Durations::format),
                settings.validate(),
                settings.serial(),
                ifPresent(settings.volumeName(), NamePattern::text),
                settings.checkAnswers(),
                settings.detachFences(),
                settings.nodeLocal());
    }

    private static Duration timeout(String text, String field) {
        Duration timeout = Durations.parse(text, field);
        if (timeout.compareTo(SHORTEST_TIMEOUT) < 0 || timeout.compareTo(LONGEST_TIMEOUT) > 0) {
            throw new InvalidInputException(field + " is out of range. Use 100ms to 24h.");
        }
        return timeout;
    }
}
