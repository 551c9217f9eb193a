package berth.cli.config;

import berth.model.text.InvalidInputException;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Parses one value from a flag, an environment variable or a configuration file. */
public interface ValueParser<T> extends ITypeConverter<T> {
    /** Throws {@link InvalidInputException} about {@code field}. */
    T parse(String text, String field);

    @Override
    default T convert(String text) {
        try {
            return parse(text, "");
        } catch (InvalidInputException e) {
            // picocli puts the flag's name in front.
            throw new TypeConversionException(String.valueOf(e.getMessage()).strip());
        }
    }
}
