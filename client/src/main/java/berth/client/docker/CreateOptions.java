package berth.client.docker;

import static berth.model.text.InvalidInputException.quote;

import berth.model.rest.volume.CapabilityJson;
import berth.model.rest.volume.SourceJson;
import berth.model.rest.volume.VolumeBodyBuilder;
import berth.model.rest.volume.VolumeJson;
import berth.model.text.InvalidInputException;
import berth.model.text.MountFlags;
import berth.model.text.Names;
import berth.model.text.Sizes;
import berth.model.text.Suggestions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code -o} options of {@code docker volume create}, as a volume of the REST API. */
final class CreateOptions {
    static final List<String> KNOWN = List.of(
            "class",
            "plugin",
            "node",
            "size",
            "max-size",
            "reclaim",
            "access-mode",
            "fs-type",
            "mount-flags",
            "mount-group",
            "owner-uid",
            "owner-gid",
            "owner-mode",
            "secrets-ref",
            "secrets-ref.KEY",
            "external-id",
            "from-snapshot",
            "from-volume",
            "parameter.KEY",
            "context.KEY",
            "topology.KEY");

    private final VolumeBodyBuilder body = new VolumeBodyBuilder();
    private final Map<String, String> topology = new LinkedHashMap<>();
    /** For each option, whether a volume that exists already agrees with it. */
    private final Map<String, Predicate<VolumeJson>> checks = new TreeMap<>();

    private final OwnerOptions owner = new OwnerOptions();

    private @Nullable String plugin;

    /** Throws {@link InvalidInputException} if an option is unknown or malformed. */
    CreateOptions(Map<String, String> given) {
        given.forEach((typed, value) -> {
            // What follows a dot is the driver's word, and keeps its case.
            String[] parts = typed.strip().split("\\.", 2);
            String key = parts[0].toLowerCase(Locale.ROOT) + (parts.length > 1 ? "." + parts[1] : "");
            if (checks.containsKey(key)) {
                throw new InvalidInputException("Option " + quote(key) + " is given twice. Keep one.");
            }
            checks.put(key, apply(key, value));
        });
        body.requiredTopology(topology.isEmpty() ? List.of() : List.of(topology));
        body.ownership(owner.ownership());
    }

    boolean has(String option) {
        return checks.containsKey(option);
    }

    Optional<String> plugin() {
        return Optional.ofNullable(plugin);
    }

    VolumeBodyBuilder body() {
        return body;
    }

    /** The first option that a volume which exists already does not satisfy. */
    Optional<String> unmetBy(VolumeJson volume) {
        return checks.entrySet().stream()
                .filter(check -> !check.getValue().test(volume))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    /** Writes one option into the body, and returns its check. */
    private Predicate<VolumeJson> apply(String key, String value) {
        String option = "Option " + key;
        String word = value.strip();
        String[] parts = key.split("\\.", 2);
        return switch (parts.length > 1 && !parts[1].isEmpty() ? parts[0] + ".KEY" : key) {
            case "plugin" -> {
                plugin = Names.require(word, option);
                yield volume -> word.equals(volume.plugin());
            }
            case "class" -> setUnlessEmpty(word, option, body::className, VolumeJson::className);
            case "node" -> setUnlessEmpty(word, option, body::node, VolumeJson::node);
            case "owner-uid" -> owner.uid(word);
            case "owner-gid" -> owner.gid(word);
            case "owner-mode" -> owner.mode(word);
            case "size" -> {
                long least = Sizes.parse(word, option);
                body.minBytes(least);
                yield volume -> bytes(volume) >= least;
            }
            case "max-size" -> {
                long most = Sizes.parse(word, option);
                body.maxBytes(most);
                yield volume -> bytes(volume) <= most;
            }
            case "reclaim" -> {
                boolean destroy = parseReclaim(word);
                // Retain is written too, since the class may have the label with delete.
                body.labels(Map.of(VolumeLabels.RECLAIM, destroy ? "delete" : "retain"));
                yield volume -> VolumeLabels.destroysOnRemove(volume) == destroy;
            }
            case "access-mode" -> {
                CapabilityJson capability = new CapabilityJson(word.toLowerCase(Locale.ROOT), "mount");
                body.capabilities(List.of(capability));
                yield volume -> volume.capabilities().contains(capability);
            }
            case "mount-flags" -> {
                List<String> flags = parseFlags(word);
                body.mountFlags(flags);
                yield volume -> volume.mountFlags().containsAll(flags);
            }
            case "topology.KEY" -> {
                topology.put(parts[1], word);
                yield volume -> requiredTopology(volume).stream().anyMatch(each -> word.equals(each.get(parts[1])));
            }
            case "fs-type" -> set(word, body::fsType, VolumeJson::fsType);
            case "mount-group" -> set(word, body::mountGroup, VolumeJson::mountGroup);
            case "secrets-ref" -> set(Names.require(word, option), body::secretsRef, VolumeJson::secretsRef);
            case "secrets-ref.KEY" ->
                set(
                        Names.require(word, option),
                        folder -> body.secretsRefs(Map.of(parts[1], folder)),
                        volume -> secretsRefs(volume).get(parts[1]));
            case "external-id" -> set(Names.requireOpaque(word, option), body::externalId, VolumeJson::externalId);
            case "from-snapshot" ->
                set(
                        Names.require(word, option),
                        body::fromSnapshot,
                        volume -> source(volume).snapshot());
            case "from-volume" ->
                set(
                        Names.require(word, option),
                        body::fromVolume,
                        volume -> source(volume).volume());
            case "parameter.KEY" -> {
                body.parameters(Map.of(parts[1], value));
                yield volume -> value.equals(volume.parameters().get(parts[1]));
            }
            case "context.KEY" -> {
                body.context(Map.of(parts[1], value));
                yield volume -> value.equals(volume.context().get(parts[1]));
            }
            default -> throw unknown(key);
        };
    }

    private static Predicate<VolumeJson> set(
            String value, Consumer<String> setter, Function<VolumeJson, @Nullable String> getter) {
        setter.accept(value);
        return volume -> value.equals(getter.apply(volume));
    }

    /** An empty value asks for no default. */
    private static Predicate<VolumeJson> setUnlessEmpty(
            String name, String option, Consumer<String> setter, Function<VolumeJson, @Nullable String> getter) {
        return name.isEmpty() ? volume -> true : set(Names.require(name, option), setter, getter);
    }

    private static InvalidInputException unknown(String key) {
        String hint = Suggestions.hint(key, KNOWN);
        return new InvalidInputException("Unknown option " + quote(key) + ". " + hint
                + (hint.endsWith("?") ? " The options are: " + String.join(", ", KNOWN) + "." : ""));
    }

    private static boolean parseReclaim(String policy) {
        if (!policy.equalsIgnoreCase("delete") && !policy.equalsIgnoreCase("retain")) {
            throw new InvalidInputException("Option reclaim is " + quote(policy) + ". Use retain, which keeps the data"
                    + " when the volume is removed, or delete.");
        }
        return policy.equalsIgnoreCase("delete");
    }

    private static List<String> parseFlags(String text) {
        if (MountFlags.carriesCredential(text)) {
            throw new InvalidInputException("Option mount-flags has a credential, which the engine would store and show"
                    + " in clear. Make this volume with `berth volume create --mount-flags-file`.");
        }
        // A comma between double quotes belongs to its flag, as in an SELinux context.
        return Stream.of(text.split(",(?=[^\"]*+(?:\"[^\"]*+\"[^\"]*+)*+$)", -1))
                .filter(flag -> !flag.isBlank())
                .map(String::strip)
                .toList();
    }

    private static long bytes(VolumeJson volume) {
        return Math.max(
                Objects.requireNonNullElse(volume.capacityBytes(), 0L),
                Objects.requireNonNullElse(volume.capacity().min(), 0L));
    }

    private static Map<String, String> secretsRefs(VolumeJson volume) {
        return Objects.requireNonNullElse(volume.secretsRefs(), Map.of());
    }

    private static SourceJson source(VolumeJson volume) {
        return Objects.requireNonNullElse(volume.source(), new SourceJson(null, null, null, null));
    }

    private static List<Map<String, String>> requiredTopology(VolumeJson volume) {
        return volume.topology() == null
                ? List.of()
                : Objects.requireNonNullElse(volume.topology().required(), List.of());
    }
}
