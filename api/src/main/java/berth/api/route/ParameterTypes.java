package berth.api.route;

import berth.api.json.Problem;
import berth.api.json.ProblemException;
import berth.api.json.Scalars;
import berth.model.text.InvalidInputException;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.ext.ParamConverter;
import jakarta.ws.rs.ext.ParamConverterProvider;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/** Gives resource methods their path and query parameters typed and checked. An absent flag is false. */
final class ParameterTypes implements ParamConverterProvider {
    @Override
    @SuppressWarnings("unchecked") // The converter makes values of the very type that it is given.
    public <T> @Nullable ParamConverter<T> getConverter(Class<T> type, Type genericType, Annotation[] annotations) {
        if (type == boolean.class || Scalars.includes(type)) {
            for (Annotation annotation : annotations) {
                if (annotation instanceof PathParam path) {
                    return (ParamConverter<T>) new Converter(type, path.value());
                } else if (annotation instanceof QueryParam query) {
                    return (ParamConverter<T>) new Converter(type, query.value());
                }
            }
        }
        return null;
    }

    private record Converter(Class<?> type, String name) implements ParamConverter<Object> {
        @Override
        public @Nullable Object fromString(@Nullable String text) {
            if (text == null) {
                return type == boolean.class ? false : null;
            }
            try {
                return type == boolean.class ? Scalars.flag(text, name) : Scalars.parse(text, type, name);
            } catch (InvalidInputException e) {
                // Jersey takes an IllegalArgumentException, as this is, to mean "use the default".
                throw new ProblemException(Problem.malformed(String.valueOf(e.getMessage())));
            }
        }

        @Override
        public String toString(Object value) {
            return value.toString();
        }
    }
}
