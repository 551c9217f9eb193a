package berth.cli.config;

import berth.model.text.InvalidInputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.Stack;
import java.util.stream.Stream;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/**
 * Supplies each flag that the command line lacks from its {@code BERTH_*} variable, or else from the {@code --config}
 * file. All three then pass through the same parser, so a new flag needs no further code.
 */
public final class Configuration implements IParameterPreprocessor {
    private static final String FILE_FLAG = "--config";

    @Override
    @SuppressWarnings("JdkObsolete") // The Stack is picocli's.
    public boolean preprocess(Stack<String> args, CommandSpec command, ArgSpec unused, Map<String, Object> info) {
        List<String> given = new ArrayList<>(args);
        Collections.reverse(given);
        if (given.contains("--help") || given.contains("-h")) {
            return false;
        }
        try {
            List<String> more = missingFlags(command, given, System.getenv());
            for (int i = more.size() - 1; i >= 0; i--) {
                args.push(more.get(i));
            }
        } catch (InvalidInputException e) {
            throw new ParameterException(command.commandLine(), e.getMessage(), e);
        }
        return false;
    }

    static List<String> missingFlags(CommandSpec command, List<String> given, Map<String, String> environment) {
        Map<String, Setting> inFile = valueOf(FILE_FLAG, given)
                .or(() -> variable(FILE_FLAG, environment))
                .map(file -> ConfigFile.read(Path.of(file), knownKeys(command)))
                .orElse(Map.of());

        List<String> flags = new ArrayList<>();
        optionsByKey(command).forEach((key, option) -> {
            String flag = option.longestName();
            if (given.stream().noneMatch(arg -> arg.equals(flag) || arg.startsWith(flag + "="))) {
                fromEnvironment(option, environment)
                        .or(() -> Optional.ofNullable(inFile.get(key)))
                        .ifPresent(setting -> flags.addAll(setting.asFlags(option)));
            }
        });
        return flags;
    }

    private static Map<String, OptionSpec> optionsByKey(CommandSpec command) {
        Map<String, OptionSpec> options = new LinkedHashMap<>();
        for (OptionSpec option : command.options()) {
            if (!option.usageHelp() && !option.longestName().equals(FILE_FLAG)) {
                options.put(option.longestName().substring(2), option);
            }
        }
        return options;
    }

    private static Set<String> knownKeys(CommandSpec command) {
        Set<String> keys = new LinkedHashSet<>(optionsByKey(command).keySet());
        if (command.userObject() instanceof ReadsOthersFiles reader) {
            reader.others().forEach(other -> keys.addAll(optionsByKey(other).keySet()));
        }
        return keys;
    }

    private static Optional<Setting> fromEnvironment(OptionSpec option, Map<String, String> environment) {
        return variable(option.longestName(), environment)
                .map(text -> option.isMultiValue()
                        ? Stream.of(text.split(",")).map(String::strip).toList()
                        : List.of(text))
                .map(values -> new Setting(variableName(option.longestName()), values));
    }

    private static Optional<String> variable(String flag, Map<String, String> environment) {
        return Optional.ofNullable(environment.get(variableName(flag)))
                .map(String::strip)
                .filter(text -> !text.isEmpty());
    }

    private static String variableName(String flag) {
        return "BERTH_" + flag.substring(2).toUpperCase(Locale.ROOT).replace('-', '_');
    }

    private static Optional<String> valueOf(String flag, List<String> given) {
        for (int i = 0; i < given.size(); i++) {
            if (given.get(i).startsWith(flag + "=")) {
                return Optional.of(given.get(i).substring(flag.length() + 1));
            }
            if (given.get(i).equals(flag) && i + 1 < given.size()) {
                return Optional.of(given.get(i + 1));
            }
        }
        return Optional.empty();
    }
}
