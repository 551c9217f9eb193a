package berth.api.json;

import berth.model.text.Durations;
import berth.model.text.InvalidInputException;
import berth.model.text.Kebab;
import berth.model.text.Names;
import berth.model.text.Sizes;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** Reads the values that are written as text, the same in a path, a query and a body. */
public final class Scalars {
    private Scalars() {}

    public static boolean includes(Class<?> type) {
        return type == String.class
                || type == Duration.class
                || type == Size.class
                || type.isEnum()
                || Field.isWrappedText(type);
    }

    /** Throws {@link InvalidInputException} about {@code field} if the text is no value of the type. */
    public static Object parse(String text, Class<?> type, String field) {
        if (type == Duration.class) {
            return Durations.parse(text, field);
        } else if (type == Size.class) {
            return new Size(Sizes.parse(text, field));
        } else if (type.isEnum()) {
            return constant(text, type, field);
        } else if (type != String.class) {
            return construct(type, Names.require(text, field));
        }
        return plainText(text, field);
    }

    public static boolean flag(String text, String field) {
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw new InvalidInputException("%s %s is neither true nor false. Write %s=true or %s=false."
                    .formatted(field, InvalidInputException.quote(text), field, field));
        }
        return text.equalsIgnoreCase("true");
    }

    public static List<String> wordsOf(Class<?> enumType) {
        return Arrays.stream(enumType.getEnumConstants())
                .map(constant -> Kebab.of((Enum<?>) constant))
                .toList();
    }

    /** Calls a record's constructor, and lets its own checks speak. */
    static Object construct(Class<?> recordType, Object... values) {
        try {
            Constructor<?> canonical = recordType.getDeclaredConstructor(Arrays.stream(recordType.getRecordComponents())
                    .map(RecordComponent::getType)
                    .toArray(Class<?>[]::new));
            canonical.setAccessible(true);
            return canonical.newInstance(values);
        } catch (ReflectiveOperationException e) {
            if (e instanceof InvocationTargetException && e.getCause() instanceof InvalidInputException refused) {
                throw refused;
            }
            throw new IllegalStateException("cannot make a " + recordType.getName(), e);
        }
    }

    /** Neither survives the way to a driver: no mount option can hold a NUL, and UTF-8 has no half characters. */
    private static String plainText(String text, String field) {
        if (text.codePoints().anyMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE)) {
            throw new InvalidInputException(field + " has a NUL or half a surrogate pair in it. Send plain text.");
        }
        return text;
    }

    @SuppressWarnings({"unchecked", "rawtypes"}) // Known to be an enum, but not which.
    private static Object constant(String text, Class<?> enumType, String field) {
        return Kebab.parse((Class) enumType, text, field);
    }
}
