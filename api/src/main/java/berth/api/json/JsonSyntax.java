package berth.api.json;

import berth.model.text.InvalidInputException;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;

/** Parses a body, and words its syntax errors. Jackson's messages quote the input, which may be a secret, so none is passed on. */
final class JsonSyntax {
    private static final int DEEPEST = 16;
    private static final int LONGEST_NUMBER = 40;
    private static final int LONGEST_NAME = 4096;

    private static final ObjectMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    // Field names are the caller's to choose, and must not fill a table that outlives the request.
                    .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(DEEPEST)
                            .maxNumberLength(LONGEST_NUMBER)
                            .maxNameLength(LONGEST_NAME)
                            .build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private JsonSyntax() {}

    /** An empty body reads as an empty object. */
    static JsonNode parse(byte[] body) {
        try (JsonParser parser = MAPPER.createParser(body)) {
            return readWhole(parser);
        } catch (IOException e) {
            throw new InvalidInputException("The body is not text. Send JSON in UTF-8, uncompressed.");
        }
    }

    private static JsonNode readWhole(JsonParser parser) throws IOException {
        try {
            JsonNode tree = MAPPER.readTree(parser);
            if (parser.nextToken() != null) {
                throw new InvalidInputException(
                        "The body goes on after its first value" + at(parser) + ". Send one JSON object.");
            }
            return tree == null ? MAPPER.createObjectNode() : tree;
        } catch (MismatchedInputException e) {
            throw new InvalidInputException("The field " + InvalidInputException.quote(parser.currentName())
                    + " appears twice" + at(parser) + ". Keep one.");
        } catch (StreamConstraintsException e) {
            throw new InvalidInputException(
                    "The body passes a limit%s. Keep to %d levels of nesting, numbers of %d digits and names of %d bytes."
                            .formatted(at(parser), DEEPEST, LONGEST_NUMBER, LONGEST_NAME));
        } catch (JsonEOFException e) {
            throw new InvalidInputException(
                    "The body ends in the middle of its JSON" + at(parser) + ". Close every quote and bracket.");
        } catch (IOException | NumberFormatException e) {
            JsonLocation where =
                    e instanceof JsonParseException syntax ? syntax.getLocation() : parser.currentLocation();
            throw new InvalidInputException(
                    "The body is not valid JSON" + at(where) + ". Check its quotes, commas and brackets.");
        }
    }

    private static String at(JsonParser parser) {
        return at(parser.currentLocation());
    }

    private static String at(JsonLocation location) {
        return " (line " + location.getLineNr() + ", column " + location.getColumnNr() + ")";
    }
}
