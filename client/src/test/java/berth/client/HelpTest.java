package berth.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

class HelpTest {
    static Stream<String> commands() {
        return ClientCommands.byName().entrySet().stream().flatMap(command -> {
            var verbs = new CommandLine(command.getValue().get())
                    .getSubcommands().values().stream()
                            .map(CommandLine::getCommandName)
                            .distinct()
                            .toList();
            return verbs.isEmpty()
                    ? Stream.of(command.getKey())
                    : verbs.stream().map(verb -> command.getKey() + " " + verb);
        });
    }

    @ParameterizedTest
    @MethodSource("commands")
    void theHelpHasExamplesThatParse(String command) {
        String help = CannedApi.runAlone((command + " --help").split(" ")).out();
        List<String> examples = help.substring(help.indexOf("\nExamples:\n"))
                .replace("\\\n", "")
                .lines()
                .filter(line -> line.contains("berth "))
                .map(line -> line.replaceFirst(".*?berth ", "").replaceFirst("( \\|.*|\\))$", ""))
                .toList();
        assertThat(examples).anyMatch(example -> example.startsWith(command));
        for (String example : examples) {
            List<String> words = Pattern.compile("('[^']*'|\\S)+")
                    .matcher(example)
                    .results()
                    .map(MatchResult::group)
                    .toList();
            top(words.get(0)).parseArgs(words.subList(1, words.size()).toArray(String[]::new));
        }
    }

    @ParameterizedTest
    @MethodSource("commands")
    void theReferenceNamesTheCommandAndEachOption(String command) throws Exception {
        String reference =
                Files.readString(Path.of("../docs/cli.md")) + Files.readString(Path.of("../docs/plugins.md"));
        String[] words = command.split(" ");
        CommandLine top = top(words[0]);
        CommandSpec spec = (words.length == 1 ? top : top.getSubcommands().get(words[1])).getCommandSpec();
        assertThat(reference).contains("`berth " + command);
        spec.options().forEach(option -> assertThat(reference).containsPattern(option.longestName() + "[ `\\]]"));
    }

    @Test
    void aNounAloneListsItsVerbs() {
        CannedApi.Outcome outcome = CannedApi.runAlone("node");
        assertThat(outcome.exit()).isEqualTo(2);
        assertThat(outcome.err()).contains("drain", "fence");
    }

    private static CommandLine top(String name) {
        return new CommandLine(ClientCommands.byName().get(name).get());
    }
}
