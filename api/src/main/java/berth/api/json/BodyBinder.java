package berth.api.json;

import berth.model.text.InvalidInputException;
import berth.model.text.Sizes;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.deser.ContextualDeserializer;
import com.fasterxml.jackson.databind.deser.std.NumberDeserializers;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.stream.Stream;

/** Binds a request body to its record, strictly: nothing is coerced, and an unknown field is an error. */
public final class BodyBinder {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .withCoercionConfigDefaults(config -> Stream.of(CoercionInputShape.values())
                    .forEach(shape -> config.setCoercion(shape, CoercionAction.Fail)))
            .defaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL))
            .addModule(new SimpleModule().addDeserializer(Long.class, new SizeDeserializer()))
            .build();

    private BodyBinder() {}

    /** Throws {@link InvalidInputException}, which names the field and quotes no value. A missing field is null. */
    public static <T> T bind(byte[] body, Class<T> type) {
        JsonNode tree = JsonSyntax.parse(body);
        if (!tree.isObject()) {
            throw BindingErrors.wrongType("The body", tree, MAPPER.constructType(type));
        }
        try {
            return MAPPER.treeToValue(tree, type);
        } catch (JsonMappingException e) {
            throw e.getCause() instanceof InvalidInputException worded
                    ? worded
                    : BindingErrors.explain(e, tree, MAPPER.constructType(type));
        } catch (JsonProcessingException e) {
            throw new IllegalStateException("a tree has no syntax errors", e);
        }
    }

    /** Whether a body says nothing: some clients send {@code {}} or {@code null} when they have none. */
    public static boolean isBlank(byte[] body) {
        JsonNode tree = JsonSyntax.parse(body);
        return tree.isNull() || (tree.isObject() && tree.isEmpty());
    }

    /** A size may also be text such as {@code 10GiB}. Any other number is read as Jackson reads it. */
    private static final class SizeDeserializer extends JsonDeserializer<Long> implements ContextualDeserializer {
        @Override
        public JsonDeserializer<?> createContextual(DeserializationContext context, BeanProperty field) {
            return FieldTypes.holdsSizes(field.getMember().getDeclaringClass())
                    ? this
                    : new NumberDeserializers.LongDeserializer(Long.class, null);
        }

        @Override
        public Long deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            String field = parser.getParsingContext()
                    .pathAsPointer()
                    .toString()
                    .substring(1)
                    .replace('/', '.');
            return switch (parser.currentToken()) {
                case VALUE_STRING -> Sizes.parse(parser.getText(), field);
                case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> bytes(parser.getDecimalValue(), field);
                default ->
                    throw BindingErrors.wrongType(field, context.readTree(parser), context.constructType(String.class));
            };
        }

        private static long bytes(BigDecimal number, String field) {
            // Compare before converting: spelling out 1e999999999 would take minutes.
            if (number.signum() < 0
                    || number.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0
                    || number.stripTrailingZeros().scale() > 0) {
                throw new InvalidInputException(
                        field + " is not a whole number of bytes below 8EiB. Write it like 1048576 or \"1.5GiB\".");
            }
            return number.signum() == 0 ? 0 : number.longValue();
        }
    }
}
