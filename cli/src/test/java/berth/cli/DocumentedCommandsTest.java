package berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import berth.cli.install.ProjectFolder;
import berth.testkit.os.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.ParameterException;

/** Parses each command line that users might copy with the real command tree. None is run. */
class DocumentedCommandsTest {
    /** Stands for a value that the reader or the shell fills in, such as {@code NAME=ENDPOINT} or {@code $node}. */
    private static final Pattern PLACEHOLDER = Pattern.compile("[A-Z][A-Z_=:,-]*|.*[$%].*");

    /** The launcher handles this one itself. */
    private static final List<String> PREPARE = List.of("prepare");

    @ParameterizedTest
    @MethodSource("files")
    void everyCommandParses(Path file) {
        assertThat(mistakes(commandsIn(file))).as("mistakes in %s", file).isEmpty();
    }

    @Test
    void commandsAreFoundInEveryKindOfFile() {
        assertThat(Stream.of(
                        "README.md",
                        "docs/cli.md",
                        "examples/postgres-move.sh",
                        "examples/postgres-revert.sh",
                        "packaging/systemd/berth-volume@.service"))
                .allSatisfy(file -> assertThat(commandsIn(Path.of(file))).hasSizeGreaterThan(3));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Then run `berth gc --strays detach`.",
                "Then run `berth\ngc --strays detach`.",
                "| `berth explain VOLUME [--last N] [--strays]` | Shows it. |",
                "Start `berth worker node --plugin NAME=ENDPOINT --strays`.",
                "```sh\n./berth run --volume db --strays -- ./serve\n```",
                "```sh\npath=$(berth attach db \\\n  --strays)\n```",
                "```sh\ncd / && BERTH_CLUSTER=prod sudo berth gc --strays # tidy up\n```",
                "```sh\n\"$berth\" volume delete \"$volume\" --strays\n```",
                "1. First:\n   ```console\n   $ berth volume list --strays\n   ```",
                "```ini\nExecStart=/usr/local/bin/berth attach %i --strays\n```"
            })
    void aWrongFlagIsFound(String page) {
        assertThat(mistakes(DocumentedCommand.inMarkdown(page)))
                .singleElement()
                .asString()
                .containsPattern("Unknown option.*--strays");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "`berth strays`",
                "`berth volume remove db`",
                "`berth volume list db`",
                "`berth api --listen nowhere`",
                "```sh\nberth volume status\n```"
            })
    void aWrongCommandOrValueAndAMissingArgumentAreFound(String page) {
        assertThat(mistakes(DocumentedCommand.inMarkdown(page))).hasSize(1);
    }

    /** Relative to the project's root. */
    static Stream<Path> files() throws IOException {
        try (Stream<Path> top = Files.list(ProjectFolder.ROOT)) {
            return Stream.of(
                            top.filter(file -> file.toString().endsWith(".md")).toList(),
                            ProjectFolder.files("docs", ".md"),
                            ProjectFolder.files("examples", ""),
                            ProjectFolder.files("packaging/systemd", ".service"))
                    .flatMap(List::stream)
                    .filter(Files::isRegularFile)
                    .map(ProjectFolder.ROOT::relativize);
        }
    }

    private static List<DocumentedCommand> commandsIn(Path file) {
        String text = Folders.read(ProjectFolder.ROOT.resolve(file));
        return file.toString().endsWith(".md") ? DocumentedCommand.inMarkdown(text) : DocumentedCommand.inScript(text);
    }

    private static List<String> mistakes(List<DocumentedCommand> commands) {
        return commands.stream()
                .filter(command -> !command.args().equals(PREPARE))
                .flatMap(command -> errors(command.args())
                        .filter(error -> !isAllowed(error, command))
                        .map(error -> command + ": " + error.getMessage()))
                .toList();
    }

    /** Collects all errors, so that one which is allowed hides no other. */
    private static Stream<Exception> errors(List<String> written) {
        // Parsing reads the file that --config names.
        List<String> args = written.stream()
                .map(arg -> arg.replace("/etc/berth/", ProjectFolder.ROOT + "/packaging/config/"))
                .toList();
        CommandLine root = Main.commandLine(args);
        collectErrors(root);
        return Stream.iterate(
                        root.parseArgs(args.toArray(String[]::new)),
                        result -> result != null,
                        result -> result.subcommand())
                .flatMap(result -> result.errors().stream())
                .distinct();
    }

    private static void collectErrors(CommandLine command) {
        command.getCommandSpec().parser().collectErrors(true);
        command.getSubcommands().values().forEach(DocumentedCommandsTest::collectErrors);
    }

    private static boolean isAllowed(Exception error, DocumentedCommand command) {
        if (error instanceof MissingParameterException) {
            return command.inline();
        }
        return error instanceof ParameterException refusal
                && refusal.getValue() != null
                && PLACEHOLDER.matcher(refusal.getValue()).matches();
    }
}
