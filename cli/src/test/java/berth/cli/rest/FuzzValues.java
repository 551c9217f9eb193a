package berth.cli.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Makes up values for a schema. Most are right, so that requests get past the parser and as far as the driver. */
final class FuzzValues {
    static final String SECRET = "quince-5521-secret";
    static final String LONGEST_NAME = "L" + "[.]".repeat(42) + "x";

    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
    private static final List<String> NAMES = List.of("db", "DB", "db[0]", "a..b", "0", LONGEST_NAME);
    private static final List<String> ODD_TEXTS = List.of(
            "",
            " ",
            ".",
            "..",
            "../../outside",
            "/outside",
            "..\\outside",
            "-rf",
            "a b",
            "a;b",
            "a%2Fb",
            "%s%n",
            "***",
            "it's",
            "\"",
            "' OR '1'='1",
            "<b>",
            "a\nb",
            "a\0b",
            "é",
            "\u202E",
            "\uD83D\uDCBE",
            "\uD83D",
            LONGEST_NAME + "x",
            "y".repeat(5000));
    private static final List<String> ODD_JSON = List.of(
            "null",
            "true",
            "-1",
            "0.5",
            "1e400",
            "1e-400",
            "9223372036854775807",
            "9223372036854775808",
            "[]",
            "{}",
            "[null]",
            "{\"\":null}",
            "[".repeat(40) + "]".repeat(40));
    private static final List<String> UNITS =
            List.of("", "ms", "s", "m", "h", "d", "y", "B", "kB", "Mi", "GiB", " TB", "EiB", "ZiB", "e9");
    private static final List<String> NUMBERS =
            List.of("0", "1", "5", "1.5", "-1", ".", "7", "8", "3650", "999999999999", "9223372036854775807", "٣");

    private final Random random;
    private final ApiDescription api;
    private final Map<String, List<String>> fitting;
    private double oddness;

    FuzzValues(Random random, ApiDescription api, String cluster, String plugin, String node) {
        this.random = random;
        this.api = api;
        fitting = Map.of(
                "cluster", List.of(cluster),
                "plugin", List.of(plugin),
                "node", List.of(node),
                "wait", List.of("0s", "200ms"),
                "lease", List.of("5s", "1h", "3650d"),
                "timeout", List.of("1ms", "1m", "3650d"),
                "secrets", List.of(SECRET, "***"),
                "mountFlags", List.of("noatime", "password=" + SECRET, "ro,token=***"),
                "parameter", List.of("a=b"),
                "topology", List.of("zone=a"));
    }

    /** Half of all requests are meant well; the others have about one odd value in five. */
    void nextRequest() {
        oddness = random.nextBoolean() ? 0 : 0.2;
    }

    boolean odd() {
        return random.nextDouble() < oddness;
    }

    String text(String name, JsonNode schema) {
        if (odd()) {
            return random.nextBoolean() ? pick(ODD_TEXTS) : pick(NUMBERS) + pick(UNITS);
        } else if (schema.has("enum")) {
            return schema.get("enum")
                    .get(random.nextInt(schema.get("enum").size()))
                    .asText();
        } else if (schema.has("oneOf")) {
            return pick(List.of("1", "1MiB", "2Gi", "7EiB"));
        }
        return switch (schema.path("type").asText()) {
            case "boolean" -> String.valueOf(random.nextBoolean());
            case "integer" -> String.valueOf(1 + random.nextInt(3));
            default -> pick(fitting.getOrDefault(name, NAMES));
        };
    }

    JsonNode json(String name, JsonNode reference) {
        JsonNode schema = api.resolve(reference);
        if (odd() && random.nextBoolean()) {
            return JSON.rawValueNode(new RawValue(pick(ODD_JSON)));
        }
        return switch (schema.path("type").asText()) {
            case "object" -> object(name, schema);
            case "array" -> array(name, schema.get("items"));
            case "boolean" -> JSON.booleanNode(random.nextBoolean());
            default -> JSON.textNode(text(name, schema));
        };
    }

    private ObjectNode object(String name, JsonNode schema) {
        ObjectNode object = JSON.objectNode();
        for (Map.Entry<String, JsonNode> member : schema.path("properties").properties()) {
            boolean required = ApiDescription.required(schema).contains(member.getKey());
            if (required || random.nextInt(Math.max(2, schema.get("properties").size() / 2)) == 0) {
                object.set(member.getKey(), json(member.getKey(), member.getValue()));
            }
        }
        if (schema.has("additionalProperties")) {
            object.set(odd() ? pick(ODD_TEXTS) : "key", json(name, schema.get("additionalProperties")));
        }
        return object;
    }

    private ArrayNode array(String name, JsonNode itemSchema) {
        ArrayNode array = JSON.arrayNode();
        for (int left = random.nextInt(odd() ? 300 : 3); left > 0; left--) {
            array.add(json(name, itemSchema));
        }
        return array;
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
