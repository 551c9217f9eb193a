package berth.api.json;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A member of a JSON object, as its record declares it. Parsing and the OpenAPI document both go by this. */
public record Field(
        String name,
        Type type,
        boolean required,
        boolean writtenAsNull,
        @Nullable String doc) {

    public static List<Field> allOf(Class<?> recordType) {
        return Arrays.stream(recordType.getRecordComponents()).map(Field::of).toList();
    }

    /** Whether the type is an ID, which JSON shows as the text inside it. */
    public static boolean isWrappedText(Class<?> type) {
        return type.isRecord()
                && type.getRecordComponents().length == 1
                && type.getRecordComponents()[0].getType() == String.class
                && type.getRecordComponents()[0].getAccessor().isAnnotationPresent(JsonValue.class);
    }

    public static Class<?> rawOf(Type type) {
        return (Class<?>) (type instanceof ParameterizedType generic ? generic.getRawType() : type);
    }

    /** What a list, a map or a future holds. */
    public static Type contentOf(Type type) {
        Type[] arguments = ((ParameterizedType) type).getActualTypeArguments();
        return arguments[arguments.length - 1];
    }

    private static Field of(RecordComponent component) {
        Doc doc = component.getAnnotation(Doc.class);
        return new Field(
                component.getName(),
                component.getGenericType(),
                !component.getAnnotatedType().isAnnotationPresent(Nullable.class),
                component.getAccessor().isAnnotationPresent(JsonInclude.class),
                doc == null ? null : doc.value());
    }
}
