package berth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import berth.cli.config.Configuration;
import berth.cli.install.ProgramResult;
import berth.cli.install.ProjectFolder;
import berth.testkit.os.Folders;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.Yaml;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Keeps the files that operators copy in step with the commands. */
class PackagingTest {
    private static final String INSTALLED = "/usr/local/bin/berth";

    private final JsonNode services = new ObjectMapper()
            .valueToTree(new Yaml().load(ProjectFolder.read("docker-compose.yml")))
            .get("services");

    @Test
    void everyBerthCommandInTheComposeFileParses() {
        List<String> parsed = new ArrayList<>();
        for (JsonNode service : services) {
            if (service.has("build") && service.has("command")) {
                List<String> args = new ArrayList<>();
                service.get("command").forEach(word -> args.add(word.asText()));
                parsed.add(parse(args).qualifiedName());
            }
        }
        assertThat(parsed)
                .containsExactlyInAnyOrder(
                        "berth api", "berth plugin local", "berth worker cluster", "berth worker node");
    }

    @Test
    void everyComposeVariableIsAFlagOfTheApi() {
        List<String> args = new ArrayList<>(List.of("api"));
        for (Map.Entry<String, JsonNode> variable :
                services.at("/api/environment").properties()) {
            String flag = variable.getKey().replace("BERTH_", "--").replace('_', '-');
            args.add(flag.toLowerCase(Locale.ROOT) + "=" + variable.getValue().asText());
        }
        assertThat(parse(args).findOption("--temporal").stringValues()).containsExactly("temporal:7233");
    }

    @Test
    void composeImagesArePinnedPortsAreLocalAndServersAreChecked() {
        assertThat(services).allSatisfy(service -> {
            assertThat(service.has("build") || service.get("image").asText().matches(".*:\\d+\\.\\d+.*"))
                    .isTrue();
            assertThat(service.path("ports")).allMatch(port -> port.asText().startsWith("127.0.0.1:"));
            assertThat(service.has("healthcheck")).isEqualTo(service.has("restart"));
            assertThat(service.path("environment").properties())
                    .noneMatch(variable -> variable.getKey().matches(".*(PASSWORD|PWD|TOKEN|KEY)"));
        });
    }

    @Test
    void dockerComposeAcceptsTheFile() {
        String file = ProjectFolder.ROOT.resolve("docker-compose.yml").toString();

        assertThat(ProgramResult.of(ProjectFolder.tool("docker-compose"), "--file", file, "config")
                        .succeeded())
                .contains("propagation: rshared", "TEMPORAL_DISABLE_WRITE_ACTIONS: \"true\"");
    }

    @Test
    void everyBerthCommandInTheUnitsParsesWithItsExampleConfiguration() {
        Pattern execLine = Pattern.compile("(?m)^Exec\\w+=-?" + INSTALLED + " (.*)$");
        for (Path unit : ProjectFolder.files("packaging/systemd", ".service")) {
            List<String> lines = execLine.matcher(Folders.read(unit).replace("\\\n", " "))
                    .results()
                    .map(match -> match.group(1).replaceAll("%[a-zA-Z]|\\$\\{\\w+}", "word"))
                    .toList();
            assertThat(!lines.isEmpty() || unit.endsWith("berth-shutdown.service"))
                    .as("berth commands in %s", unit)
                    .isTrue();
            for (String line : lines) {
                parse(Stream.of(line.split(" +"))
                        .map(word -> word.replace("/etc/berth/", ProjectFolder.ROOT + "/packaging/config/"))
                        .toList());
            }
        }
    }

    @Test
    void systemdAcceptsTheUnits(@TempDir Path folder) {
        List<String> command = new ArrayList<>(List.of(ProjectFolder.tool("systemd-analyze"), "verify", "--man=no"));
        for (Path unit : ProjectFolder.files("packaging/systemd", "")) {
            String text = Folders.read(unit).replace(INSTALLED, "\"" + ProjectFolder.LAUNCHER + "\"");
            command.add(Folders.write(folder.resolve(unit.getFileName()), text).toString());
        }
        ProgramResult verified = ProgramResult.of(Map.of(), command);

        // An unknown key is only a warning to it.
        assertThat(verified.succeeded() + verified.err()).doesNotContain("berth");
    }

    @Test
    void theAlertsAreValidAndFireWhenTheyShould() {
        Path rules = ProjectFolder.ROOT.resolve("packaging/prometheus");
        String promtool = ProjectFolder.tool("promtool");

        assertThat(ProgramResult.of(promtool, "check", "rules", rules + "/alerts.yml")
                        .succeeded())
                .contains("SUCCESS");
        assertThat(ProgramResult.of(promtool, "test", "rules", rules + "/alerts-test.yml")
                        .succeeded())
                .contains("SUCCESS");
    }

    @Test
    void theScriptsPassShellcheck() {
        List<String> command = new ArrayList<>(List.of(ProjectFolder.tool("shellcheck"), ProjectFolder.LAUNCHER));
        ProjectFolder.files("packaging", ".sh").forEach(script -> command.add(script.toString()));

        assertThat(ProgramResult.of(Map.of(), command).succeeded()).isEmpty();
    }

    @Test
    void theConfigurationPageListsExactlyTheServersFlags() {
        List<String> documented = Pattern.compile("(?m)^\\| `(--[a-z-]+)")
                .matcher(ProjectFolder.read("docs/configuration.md"))
                .results()
                .map(match -> match.group(1))
                .toList();
        List<String> flags = withDescendants(Main.commandLine(List.of()))
                .filter(command -> command.preprocessor() instanceof Configuration)
                .flatMap(command -> command.options().stream())
                .filter(option -> !option.usageHelp())
                .map(OptionSpec::longestName)
                .toList();

        assertThat(documented).hasSameElementsAs(flags);
    }

    private static Stream<CommandSpec> withDescendants(CommandLine command) {
        return Stream.concat(
                Stream.of(command.getCommandSpec()),
                command.getSubcommands().values().stream().flatMap(PackagingTest::withDescendants));
    }

    private static CommandSpec parse(List<String> args) {
        List<CommandLine> path =
                Main.commandLine(args).parseArgs(args.toArray(String[]::new)).asCommandLineList();
        return path.get(path.size() - 1).getCommandSpec();
    }
}
