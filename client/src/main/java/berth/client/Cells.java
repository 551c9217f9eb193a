package berth.client;

import berth.model.text.Sizes;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.StreamSupport;

/** The API's values as people read them. Whatever is absent reads as the empty string. */
final class Cells {
    private Cells() {}

    static String text(JsonNode parent, String field) {
        return parent.path(field).asText("");
    }

    static String size(JsonNode bytes) {
        return bytes.isNumber() ? Sizes.format(bytes.asLong()) : bytes.asText("");
    }

    /** To CSI, a capacity of zero is an unknown one. */
    static String capacity(JsonNode bytes) {
        return bytes.asLong() == 0 ? "" : size(bytes);
    }

    static String yesNo(JsonNode flag) {
        return flag.isBoolean() ? flag.asBoolean() ? "yes" : "no" : "";
    }

    /** To the second. */
    static String time(JsonNode instant) {
        return instant.asText("").replaceFirst("\\.\\d+", "");
    }

    static String duration(JsonNode millis) {
        long value = millis.asLong();
        if (!millis.isNumber()) {
            return "";
        }
        if (value < 1_000) {
            return value + "ms";
        }
        return value < 60_000
                ? value / 1_000 + "." + value % 1_000 / 100 + "s"
                : value / 60_000 + "m" + value % 60_000 / 1_000 + "s";
    }

    static String pairs(JsonNode object) {
        StringJoiner pairs = new StringJoiner(",");
        object.properties()
                .forEach(pair -> pairs.add(pair.getKey() + "=" + pair.getValue().asText("")));
        return pairs.toString();
    }

    /** Of words, or of maps such as topologies. */
    static String list(JsonNode array) {
        StringJoiner words = new StringJoiner(" ");
        array.forEach(item -> words.add(item.isObject() ? pairs(item) : item.asText("")));
        return words.toString();
    }

    /** A {@code lastError}: the call, its gRPC code and the driver's words. */
    static String error(JsonNode error) {
        if (!error.isObject()) {
            return error.asText("");
        }
        return (text(error, "rpc") + " " + text(error, "code")).strip() + ": " + text(error, "message");
    }

    static List<JsonNode> items(JsonNode array) {
        return StreamSupport.stream(array.spliterator(), false).toList();
    }
}
