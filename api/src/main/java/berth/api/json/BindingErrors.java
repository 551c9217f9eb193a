package berth.api.json;

import berth.model.text.InvalidInputException;
import berth.model.text.Suggestions;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.type.TypeFactory;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** Words Jackson's binding errors for users. Jackson's own messages quote the input, which may be a secret. */
public final class BindingErrors {
    private static final Pattern PLAIN_KEY = Pattern.compile("[\\w./-]{1,64}");

    private BindingErrors() {}

    /** The path of a map's entry, with the key quoted if it is long or odd. */
    public static String entryPath(String map, String key) {
        return map + "." + (PLAIN_KEY.matcher(key).matches() ? key : InvalidInputException.quote(key));
    }

    /** Follows the error's path through both the body and its type, to say what was found and what is wanted. */
    static InvalidInputException explain(JsonMappingException error, JsonNode body, JavaType bodyType) {
        String path = "";
        JsonNode node = body;
        JavaType type = bodyType;
        for (JsonMappingException.Reference step : error.getPath()) {
            String name = step.getFieldName();
            node = name == null ? node.path(step.getIndex()) : node.path(name);
            if (type.isContainerType()) {
                path = name == null ? path + "[" + step.getIndex() + "]" : entryPath(path, name);
                type = type.getContentType();
                continue;
            }
            path = path.isEmpty() ? name : path + "." + name;
            List<RecordComponent> fields = List.of(type.getRawClass().getRecordComponents());
            List<String> known = fields.stream().map(FieldTypes::nameOf).toList();
            if (!known.contains(name)) {
                return new InvalidInputException("There is no field " + InvalidInputException.quote(path) + ". "
                        + Suggestions.hint(name, known));
            }
            type = TypeFactory.defaultInstance().constructType(FieldTypes.of(fields.get(known.indexOf(name))));
        }
        return wrongType(path, node, type);
    }

    static InvalidInputException wrongType(String path, JsonNode found, JavaType wanted) {
        return new InvalidInputException(path + " is " + describe(found) + ". Make it " + describe(wanted) + ".");
    }

    private static String describe(JsonNode value) {
        return switch (value.getNodeType()) {
            case OBJECT -> "an object";
            case ARRAY -> "a list";
            case STRING -> "text";
            case NUMBER -> "a number";
            default -> value.toString();
        };
    }

    private static String describe(JavaType type) {
        if (type.isRecordType() || type.isMapLikeType()) {
            return "an object in braces";
        } else if (type.isCollectionLikeType()) {
            return "a list in square brackets";
        } else if (type.hasRawClass(Boolean.class)) {
            return "true or false";
        } else if (type.hasRawClass(Long.class) || type.hasRawClass(Integer.class)) {
            return "a whole number";
        }
        return type.hasRawClass(Duration.class) ? "text such as \"30s\"" : "text in quotes";
    }
}
