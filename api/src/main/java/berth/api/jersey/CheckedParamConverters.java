package berth.api.jersey;

import berth.api.json.AnswerMapper;
import berth.api.problem.ProblemException;
import berth.model.id.Id;
import berth.model.text.InvalidInputException;
import berth.model.text.Kebab;
import berth.model.text.Names;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.ext.ParamConverter;
import jakarta.ws.rs.ext.ParamConverterProvider;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Converts path and query parameters to flags, enums and IDs, with errors that name the parameter. */
public final class CheckedParamConverters implements ParamConverterProvider {
    @Override
    @SuppressWarnings("unchecked") // Each parser makes values of the type that it was chosen for.
    public <T> @Nullable ParamConverter<T> getConverter(Class<T> type, Type genericType, Annotation[] annotations) {
        BiFunction<String, String, Object> parser = parserFor(type);
        for (Annotation annotation : annotations) {
            String name = annotation instanceof PathParam path
                    ? path.value()
                    : annotation instanceof QueryParam query ? query.value() : null;
            if (parser != null && name != null) {
                return (ParamConverter<T>) new Converter(name, parser, type == boolean.class ? false : null);
            }
        }
        return null;
    }

    static boolean flag(String text, String name) {
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw new InvalidInputException("%s %s is neither true nor false. Write %s=true or %s=false."
                    .formatted(name, InvalidInputException.quote(text), name, name));
        }
        return text.equalsIgnoreCase("true");
    }

    @SuppressWarnings({"unchecked", "rawtypes"}) // Known to be an enum, but not which.
    private static @Nullable BiFunction<String, String, Object> parserFor(Class<?> type) {
        if (type == boolean.class) {
            return CheckedParamConverters::flag;
        } else if (type.isEnum()) {
            return (text, name) -> Kebab.parse((Class) type, text, name);
        } else if (Id.class.isAssignableFrom(type)) {
            return (text, name) -> AnswerMapper.INSTANCE.convertValue(Names.require(text, name), type);
        }
        return null;
    }

    private record Converter(
            String name,
            BiFunction<String, String, Object> parser,
            @Nullable Object absent) implements ParamConverter<Object> {
        @Override
        public @Nullable Object fromString(@Nullable String text) {
            try {
                return text == null ? absent : parser.apply(text, name);
            } catch (InvalidInputException e) {
                // Jersey takes an IllegalArgumentException, as this is, to mean "use the default".
                throw ProblemException.malformed(String.valueOf(e.getMessage()));
            }
        }

        @Override
        public String toString(Object value) {
            return value.toString();
        }
    }
}
