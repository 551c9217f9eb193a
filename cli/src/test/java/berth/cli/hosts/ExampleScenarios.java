package berth.cli.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import berth.cli.e2e.PostgresExample;
import berth.cli.install.ProgramResult;
import berth.cli.install.ProjectFolder;
import berth.testkit.os.Folders;
import berth.testkit.stack.TestVolume;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The files that users copy: {@code examples/} and the volume unit. */
abstract class ExampleScenarios extends HostsStackScenarios {
    @Test
    void postgresMovesWithItsRows() {
        need(PostgresExample.installed(), "PostgreSQL");

        assertThat(example("postgres-move.sh"))
                .containsPattern("(?s)n1 has 1000 rows, checksum (\\w{32}).*n2 has 1000 rows, checksum \\1");
    }

    @Test
    void postgresGetsADroppedTableBackFromAScheduledSnapshot() {
        need(PostgresExample.installed(), "PostgreSQL");

        assertThat(example("postgres-revert.sh"))
                .containsPattern(
                        "(?s)Before: 1000 rows, checksum (\\w{32}).*Tables left: 0.*After: 1000 rows, checksum \\1");
    }

    @Test
    void theCurlScriptHandsAVolumeOver() {
        List.of("curl", "jq").forEach(ProjectFolder::tool);

        assertThat(example("rest.sh")).contains("is held by", "Read on n2: Written on n1.");
    }

    @Test
    void theScriptsPassShellcheck() {
        List<String> command = new ArrayList<>(List.of(ProjectFolder.tool("shellcheck")));
        ProjectFolder.files("examples", ".sh").forEach(script -> command.add(script.toString()));

        assertThat(ProgramResult.of(Map.of(), command).succeeded()).isEmpty();
    }

    @Test
    void composeAcceptsItsFile() throws IOException {
        String file = ProjectFolder.ROOT.resolve("examples/compose.yaml").toString();
        List<String> command = List.of(ProjectFolder.tool("docker-compose"), "--file", file, "config", "--format=json");

        JsonNode model = new ObjectMapper()
                .readTree(ProgramResult.of(Map.of("POSTGRES_PASSWORD", "x"), command)
                        .succeeded());

        assertThat(model.at("/volumes/data/driver").asText()).isEqualTo("berth");
        assertThat(model.at("/volumes/data/driver_opts").fieldNames())
                .toIterable()
                .containsExactly("plugin", "size");
    }

    @Test
    void theVolumeUnitsCommandsAttachLinkAndDetachAndSpareAnotherHostsVolume() {
        TestVolume volume = created();
        Path link = folder.resolve("berth-volumes").resolve(volume.id());

        for (String phase : List.of("ExecStartPre", "ExecStart", "ExecStartPost")) {
            unit(phase, volume, "n1").succeeded();
        }
        Folders.write(link.resolve("note"), "kept");
        assertThat(unit("ExecStart", volume, "n2").refused(1)).contains("systemd-n1");
        unit("ExecStopPost", volume, "n2").succeeded();
        assertOn(volume, "n1");
        unit("ExecStopPost", volume, "n1").succeeded();

        assertFree(volume);
        assertThat(link.getParent()).isEmptyDirectory();
        assertThat(stored(volume, "note")).hasContent("kept");
    }

    private String example(String script) {
        Map<String, String> variables = Map.of(
                "BERTH",
                ProjectFolder.LAUNCHER,
                "BERTH_API",
                hosts.address(),
                "PLUGIN",
                "disk",
                "FROM",
                "n1",
                "TO",
                "n2");
        return ProgramResult.of(variables, List.of(ProjectFolder.ROOT + "/examples/" + script))
                .succeeded();
    }

    /** Runs one command of the unit, with systemd's substitutions. Its quoting is the shell's too. */
    private ProgramResult unit(String key, TestVolume volume, String node) {
        String text =
                ProjectFolder.read("packaging/systemd/berth-volume@.service").replace("\\\n", " ");
        String command = Pattern.compile("(?m)^" + key + "=(.*)$")
                .matcher(text)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1)
                .replace("/usr/local/bin/berth", "\"$BERTH\"")
                .replace("%i", volume.id())
                .replace("%t", folder.toString())
                .replace("$$", "$");
        return ProgramResult.of(
                Map.of("BERTH", ProjectFolder.LAUNCHER, "BERTH_API", hosts.address(), "BERTH_NODE", node),
                List.of("sh", "-c", command));
    }
}
