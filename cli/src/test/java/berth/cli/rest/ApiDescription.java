package berth.cli.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The running API's own OpenAPI document. Working from it, the fuzzer takes in every new route and field. */
record ApiDescription(JsonNode document) {

    record Operation(String verb, String path, JsonNode description) {
        @Override
        public String toString() {
            return verb + " " + path;
        }
    }

    List<Operation> operations() {
        List<Operation> operations = new ArrayList<>();
        for (Map.Entry<String, JsonNode> path : document.get("paths").properties()) {
            for (Map.Entry<String, JsonNode> verb : path.getValue().properties()) {
                operations.add(new Operation(verb.getKey().toUpperCase(Locale.ROOT), path.getKey(), verb.getValue()));
            }
        }
        return operations;
    }

    JsonNode resolve(JsonNode schema) {
        if (schema.has("allOf")) {
            return resolve(schema.get("allOf").get(0));
        }
        return schema.has("$ref") ? document.at(schema.get("$ref").asText().substring(1)) : schema;
    }

    static List<String> required(JsonNode schema) {
        return schema.path("required").valueStream().map(JsonNode::asText).toList();
    }

    /** Stricter than JSON Schema: a member that the document does not list is a failure too. */
    void assertFits(JsonNode value, JsonNode reference, String where) {
        boolean anyValue = reference.booleanValue();
        if (anyValue || (value.isNull() && reference.path("nullable").asBoolean())) {
            return;
        }
        if (reference.has("anyOf")) {
            // The second choice is for what is gone, which has no trace.
            assertFits(value, reference.get("anyOf").get(value.has("traceUrl") ? 0 : 1), where);
            return;
        }
        if (reference.has("oneOf")) {
            assertThat(reference.get("oneOf")).as(where).anySatisfy(choice -> assertFits(value, choice, where));
            return;
        }
        JsonNode schema = resolve(reference);
        String type = schema.path("type").asText();
        boolean rightType = switch (type) {
            case "object" -> value.isObject();
            case "array" -> value.isArray();
            case "boolean" -> value.isBoolean();
            case "integer" -> value.isIntegralNumber();
            case "string" -> value.isTextual();
            default -> false;
        };
        assertThat(rightType)
                .as("%s is %s, described as %s", where, value, schema)
                .isTrue();
        if (schema.has("enum")) {
            assertThat(schema.get("enum")).as(where).contains(value);
        }
        if (schema.path("format").asText().equals("date-time")) {
            assertThat(Instant.parse(value.asText())).as(where).hasToString(value.asText());
        }
        required(schema)
                .forEach(name ->
                        assertThat(value.has(name)).as("%s has %s", where, name).isTrue());
        for (Map.Entry<String, JsonNode> member : value.properties()) {
            JsonNode described = schema.has("properties")
                    ? schema.get("properties").path(member.getKey())
                    : schema.path("additionalProperties");
            assertFits(member.getValue(), described, where + "." + member.getKey());
        }
        if (value.isArray()) {
            value.forEach(item -> assertFits(item, schema.get("items"), where + "[]"));
        }
    }
}
