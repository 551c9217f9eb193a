package berth.cli.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.cli.rest.ApiDescription.Operation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;

/** A seeded stream of requests for every described route. */
final class Fuzzer {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int WEIGHT_OF_A_BODY = 12;
    private static final int LONGEST_SHOWN = 600;

    record Attempt(Operation operation, String target, byte[] body) {
        boolean changesANode() {
            return !operation.verb().equals("GET") && operation.path().contains("/nodes/");
        }

        @Override
        public String toString() {
            String whole = operation.verb() + " " + target + " " + new String(body, UTF_8);
            return whole.substring(0, Math.min(whole.length(), LONGEST_SHOWN));
        }
    }

    private final Random random;
    private final FuzzValues values;
    private final List<Operation> weighted = new ArrayList<>();

    Fuzzer(long seed, ApiDescription api, String cluster, String plugin, String node) {
        random = new Random(seed);
        values = new FuzzValues(random, api, cluster, plugin, node);
        for (Operation operation : api.operations()) {
            weighted.addAll(Collections.nCopies(weightOf(operation), operation));
        }
    }

    Attempt next() {
        values.nextRequest();
        Operation operation = weighted.get(random.nextInt(weighted.size()));
        String path = operation.path();
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        for (JsonNode parameter : operation.description().path("parameters")) {
            String name = parameter.get("name").asText();
            String text = values.text(name, parameter.get("schema"));
            if (parameter.get("in").asText().equals("path")) {
                // With no name at all it would be another route, the list.
                path = path.replace("{" + name + "}", encode(text.isEmpty() ? " " : text));
            } else if (name.equals("wait")) {
                query.add("wait=" + encode(isLongWait(text) ? "0s" : text));
            } else if (random.nextInt(3) == 0) {
                query.add(name + "=" + encode(text));
            }
        }
        JsonNode schema = operation.description().at("/requestBody/content/application~1json/schema");
        return new Attempt(operation, path + query, schema.isMissingNode() ? new byte[0] : body(schema));
    }

    private static int weightOf(Operation operation) {
        // Few random attaches are accepted, and those are what reaches the driver's paths.
        int attaches = operation.path().contains("/attachments/") ? 3 : 1;
        return operation.description().has("requestBody") ? WEIGHT_OF_A_BODY * attaches : 1;
    }

    /** An allowed wait that would use up the run's time. */
    private static boolean isLongWait(String text) {
        return text.matches("[0-9.]+[ms]");
    }

    private byte[] body(JsonNode schema) {
        try {
            byte[] body = JSON.writeValueAsBytes(values.json("", schema));
            // Damage could turn password= into a harmless flag, which may be shown.
            if (!values.odd() || new String(body, UTF_8).contains("password=")) {
                return body;
            }
            int at = random.nextInt(body.length);
            body[at] = (byte) random.nextInt(256);
            return random.nextBoolean() ? body : Arrays.copyOf(body, at + 1);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
