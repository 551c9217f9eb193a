package berth.files.syntax;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** Reads one JSON value or several in a row. Comments and trailing commas are allowed. */
final class JsonTreeParser {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
            .enable(JsonReadFeature.ALLOW_YAML_COMMENTS)
            .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();

    private final String file;
    private final JsonParser parser;

    private JsonTreeParser(String file, JsonParser parser) {
        this.file = file;
        this.parser = parser;
    }

    static List<SyntaxNode> parse(String file, String text) {
        try (JsonParser parser = JSON.createParser(text)) {
            return new JsonTreeParser(file, parser).documents();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<SyntaxNode> documents() throws IOException {
        List<SyntaxNode> documents = new ArrayList<>();
        try {
            while (parser.nextToken() != null) {
                documents.add(value(1));
            }
        } catch (JsonProcessingException e) {
            // Jackson quotes a bare word, which may be a secret, and appends advice for programmers.
            String cause = String.valueOf(e.getOriginalMessage())
                    .replaceFirst("(?s)[\\w-]+ token '.*", "a value is neither a number nor text in double quotes")
                    .replaceFirst("(?s) \\((start marker|for \\w+ starting) at.*|: enable `.*", "");
            throw new SourceLine(file, parser.currentLocation().getLineNr())
                    .error("This is not valid JSON: " + cause + ".");
        }
        return documents;
    }

    private SyntaxNode value(int depth) throws IOException {
        SourceLine place = here();
        if (depth > FileLimits.DEPTH) {
            throw FileLimits.tooDeep(place);
        }
        return switch (parser.currentToken()) {
            case START_OBJECT -> {
                List<SyntaxNode.Member> members = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_OBJECT) {
                    SourceLine keyPlace = here();
                    String key = parser.currentName();
                    parser.nextToken();
                    members.add(new SyntaxNode.Member(keyPlace, key, value(depth + 1)));
                }
                yield new SyntaxNode.Members(place, members);
            }
            case START_ARRAY -> {
                List<SyntaxNode> items = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    items.add(value(depth + 1));
                }
                yield new SyntaxNode.Items(place, items);
            }
            case VALUE_NULL -> new SyntaxNode.Null(place);
            default -> new SyntaxNode.Text(place, parser.getText());
        };
    }

    private SourceLine here() {
        return new SourceLine(file, parser.currentTokenLocation().getLineNr());
    }
}
