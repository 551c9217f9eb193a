package berth.client.docker;

import static berth.model.text.InvalidInputException.quote;

import berth.client.rest.Json;
import berth.model.text.InvalidInputException;
import berth.model.text.MountFlags;
import berth.model.text.Names;
import berth.model.text.Sizes;
import berth.model.text.Suggestions;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The {@code -o} options of {@code docker volume create}, as a volume of the REST API. */
final class CreateOptions {
    static final List<String> KNOWN = List.of(
            "plugin",
            "size",
            "max-size",
            "reclaim",
            "access-mode",
            "fs-type",
            "mount-flags",
            "mount-group",
            "secrets-ref",
            "external-id",
            "from-snapshot",
            "from-volume",
            "parameter.KEY",
            "context.KEY",
            "topology.KEY");

    /** On the volume itself, since the host that removes a volume need not be the one that made it. */
    private static final String RECLAIM_LABEL = "docker.reclaim";

    private final Map<String, String> options = new TreeMap<>();
    private final ObjectNode body = Json.object();

    /** Throws {@link InvalidInputException} if an option is unknown or malformed. */
    CreateOptions(Map<String, String> given) {
        given.forEach((typed, value) -> {
            // What follows a dot is the driver's word, and keeps its case.
            String[] parts = typed.strip().split("\\.", 2);
            String key = parts[0].toLowerCase(Locale.ROOT) + (parts.length > 1 ? "." + parts[1] : "");
            if (options.put(key, value) != null) {
                throw new InvalidInputException("Option " + quote(key) + " is given twice. Keep one.");
            }
            write(key, value, body);
        });
    }

    static boolean destroysOnRemove(JsonNode volume) {
        return "delete".equals(volume.path("labels").path(RECLAIM_LABEL).textValue());
    }

    ObjectNode body() {
        return body.deepCopy();
    }

    /** The first option that a volume which exists already does not satisfy. */
    Optional<String> unmetBy(JsonNode volume) {
        return options.entrySet().stream()
                .filter(option -> !isMet(option.getKey(), option.getValue(), volume))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    private static boolean isMet(String key, String value, JsonNode volume) {
        ObjectNode asked = Json.object();
        write(key, value, asked);
        long bytes = Math.max(
                volume.path("capacityBytes").asLong(),
                volume.path("capacity").path("min").asLong());
        return switch (key) {
            case "reclaim" -> destroysOnRemove(asked) == destroysOnRemove(volume);
            case "size" -> bytes >= asked.path("capacity").path("min").asLong();
            case "max-size" -> bytes <= asked.path("capacity").path("max").asLong();
            default -> contains(volume, asked);
        };
    }

    private static boolean contains(JsonNode whole, JsonNode part) {
        if (part.isObject()) {
            return part.propertyStream().allMatch(member -> contains(whole.path(member.getKey()), member.getValue()));
        }
        if (part.isArray()) {
            return part.valueStream().allMatch(item -> whole.valueStream().anyMatch(each -> contains(each, item)));
        }
        return whole.equals(part);
    }

    private static void write(String key, String value, ObjectNode volume) {
        String option = "Option " + key;
        String word = value.strip();
        String[] parts = key.split("\\.", 2);
        switch (parts.length > 1 && !parts[1].isEmpty() ? parts[0] + ".KEY" : key) {
            case "plugin" -> volume.put("plugin", Names.require(word, option));
            case "size" -> section(volume, "capacity").put("min", Sizes.parse(word, option));
            case "max-size" -> section(volume, "capacity").put("max", Sizes.parse(word, option));
            case "reclaim" -> writeReclaim(word, volume);
            case "access-mode" ->
                volume.putArray("capabilities")
                        .addObject()
                        .put("accessMode", word.toLowerCase(Locale.ROOT))
                        .put("accessType", "mount");
            case "fs-type" -> volume.put("fsType", word);
            case "mount-flags" -> writeFlags(word, volume.putArray("mountFlags"));
            case "mount-group" -> volume.put("mountGroup", word);
            case "secrets-ref" -> volume.put("secretsRef", Names.require(word, option));
            case "external-id" -> volume.put("externalId", Names.requireOpaque(word, option));
            case "from-snapshot" -> section(volume, "source").put("snapshot", Names.require(word, option));
            case "from-volume" -> section(volume, "source").put("volume", Names.require(word, option));
            case "parameter.KEY" -> section(volume, "parameters").put(parts[1], value);
            case "context.KEY" -> section(volume, "context").put(parts[1], value);
            case "topology.KEY" -> place(volume).put(parts[1], word);
            default -> {
                String hint = Suggestions.hint(key, KNOWN);
                throw new InvalidInputException("Unknown option " + quote(key) + ". " + hint
                        + (hint.endsWith("?") ? " The options are: " + String.join(", ", KNOWN) + "." : ""));
            }
        }
    }

    private static void writeReclaim(String policy, ObjectNode volume) {
        if (policy.equalsIgnoreCase("delete")) {
            section(volume, "labels").put(RECLAIM_LABEL, "delete");
        } else if (!policy.equalsIgnoreCase("retain")) {
            throw new InvalidInputException("Option reclaim is " + quote(policy) + ". Use retain, which keeps the data"
                    + " when the volume is removed, or delete.");
        }
    }

    private static void writeFlags(String text, ArrayNode flags) {
        if (MountFlags.carriesCredential(text)) {
            throw new InvalidInputException("Option mount-flags has a credential, which the engine would store and show"
                    + " in clear. Make this volume with `berth volume create --mount-flags-file`.");
        }
        // A comma between double quotes belongs to its flag, as in an SELinux context.
        for (String flag : text.split(",(?=[^\"]*+(?:\"[^\"]*+\"[^\"]*+)*+$)", -1)) {
            if (!flag.isBlank()) {
                flags.add(flag.strip());
            }
        }
    }

    private static ObjectNode place(ObjectNode volume) {
        ObjectNode topology = section(volume, "topology");
        return topology.path("required").path(0) instanceof ObjectNode place
                ? place
                : topology.putArray("required").addObject();
    }

    private static ObjectNode section(ObjectNode volume, String field) {
        return volume.get(field) instanceof ObjectNode section ? section : volume.putObject(field);
    }
}
