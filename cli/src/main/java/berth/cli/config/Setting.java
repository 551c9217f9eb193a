package berth.cli.config;

import berth.model.text.Booleans;
import berth.model.text.InvalidInputException;
import java.util.List;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.OptionSpec;

/** A flag's values from an environment variable or a file. {@code source} says which, for error messages. */
record Setting(String source, List<String> values) {
    List<String> asFlags(OptionSpec option) {
        if (!option.isMultiValue() && values.size() != 1) {
            throw new InvalidInputException(source + " takes one value, and has " + values.size() + ".");
        }
        return values.stream()
                .map(value -> option.longestName() + "=" + checked(option, value))
                .toList();
    }

    // The parser would check it too, but would blame a flag that the user never typed.
    private String checked(OptionSpec option, String value) {
        if (option.typeInfo().isBoolean()) {
            return String.valueOf(Booleans.parse(value, source));
        }
        for (ITypeConverter<?> converter : option.converters()) {
            if (converter instanceof ValueParser<?> parser) {
                parser.parse(value, source);
            }
        }
        return value;
    }
}
