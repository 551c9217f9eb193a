package berth.cli.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.cli.doctor.DoctorCommand;
import berth.cli.server.WorkerCommand;
import berth.model.text.InvalidInputException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

class ConfigurationTest {
    private static final String CLEAN = "node: n1\nprobe-interval: 5s\nplugin:\n  ebs: /run/ebs.sock\n";

    private final CommandSpec node =
            new CommandLine(new WorkerCommand()).getSubcommands().get("node").getCommandSpec();

    @TempDir
    Path folder;

    @Test
    void aFlagWinsOverAVariableAndAVariableOverTheFile() throws IOException {
        Path file = write("node: from-file\ncluster: from-file\nnamespace: from-file\n");
        Map<String, String> variables = Map.of("BERTH_NODE", "from-variable", "BERTH_CLUSTER", "from-variable");

        assertThat(Configuration.missingFlags(node, List.of("--config", file.toString(), "--node=x"), variables))
                .containsExactlyInAnyOrder("--cluster=from-variable", "--namespace=from-file");
    }

    @Test
    void aVariableNamesTheFileAndAnEmptyOneIsUnset() throws IOException {
        Map<String, String> variables = Map.of("BERTH_CONFIG", write("node: n1").toString(), "BERTH_NODE", " ");

        assertThat(Configuration.missingFlags(node, List.of(), variables)).containsExactly("--node=n1");
    }

    @Test
    void repeatableFlagsComeFromMapsListsAndCommas() throws IOException {
        List<String> expected = List.of("--plugin=a=/a.sock", "--plugin=b=unix:///b.sock");

        assertThat(flagsOf("plugin: {a: /a.sock, b: 'unix:///b.sock'}")).isEqualTo(expected);
        assertThat(flagsOf("plugin:\n- a=/a.sock\n- b=unix:///b.sock")).isEqualTo(expected);
        assertThat(Configuration.missingFlags(node, List.of(), Map.of("BERTH_PLUGIN", "a=/a.sock, b=unix:///b.sock")))
                .isEqualTo(expected);
    }

    @Test
    void theParserSeesWhatTheFileSupplies() throws IOException {
        CommandLine.ParseResult parsed = new CommandLine(new WorkerCommand())
                .parseArgs(
                        "node",
                        "--config",
                        write("node: 007\ntemporal-tls: yes").toString())
                .subcommand();

        assertThat(parsed.<String>matchedOptionValue("--node", "")).isEqualTo("007");
        assertThat(parsed.<Boolean>matchedOptionValue("--temporal-tls", false)).isTrue();
    }

    @Test
    void anOrdinaryFileReadsLikeACleanOne() throws IOException {
        List<String> expected = flagsOf(CLEAN);
        assertThat(expected).hasSize(3);

        assertThat(flagsOf("\uFEFF" + CLEAN.replace("\n", "\r\n"))).isEqualTo(expected);
        assertThat(flagsOf("---\n# A comment\n" + CLEAN.strip())).isEqualTo(expected);
        assertThat(flagsOf(CLEAN.replace("probe-interval", "Probe_Interval "))).isEqualTo(expected);
        assertThat(flagsOf(CLEAN.replace("probe-interval", "probeInterval"))).isEqualTo(expected);
        assertThat(flagsOf(("\uFEFF" + CLEAN).getBytes(StandardCharsets.UTF_16LE)))
                .isEqualTo(expected);
        assertThat(flagsOf("# Nothing yet\n")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            node: n1\\nclustre: prod    | berth.yaml:2: unknown key "clustre". Did you mean "cluster"?
            rpc-timeout: 1m             | berth.yaml:1: unknown key "rpc-timeout".
            node: a\\nNode: b           | berth.yaml:2: node is set twice
            probe-interval: soon        | berth.yaml:1: probe-interval "soon" is not a duration
            probe-interval: 0s          | "0s" is no time at all
            node: [a, b]                | berth.yaml:1: node takes one value, and has 2
            node:                       | berth.yaml:1: node takes one value, and has 0
            node: ../etc                | is not a valid name
            temporal-tls: maybe         | "maybe" is neither true nor false
            temporal: localhost         | "localhost" is not HOST:PORT
            temporal: localhost:70000   | "70000" is not a port
            log-format: jsno            | Did you mean "json"?
            plugin: /run/a.sock         | is not NAME=ENDPOINT
            plugin: a=tcp://127.0.0.1:1 | is not a unix socket
            plugin: {a: {b: c}}         | berth.yaml:1: nested too deeply
            plugin: &loop [*loop]       | nested too deeply
            plugin: [[[[[[[[[[a]]]]]]]]]] | is not valid YAML
            - node                      | must have lines like
            node: "n1                   | not valid YAML
            node: a\\n---\\nnode: b     | not valid YAML
            """)
    void aMistakeIsNamedWithItsPlace(String yaml, String message) {
        assertThatThrownBy(() -> flagsOf(yaml.replace("\\n", "\n")))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("\n");
    }

    @Test
    void aBadVariableIsBlamedByItsName() {
        assertThatThrownBy(() -> Configuration.missingFlags(node, List.of(), Map.of("BERTH_PROBE_INTERVAL", "5")))
                .hasMessageStartingWith("BERTH_PROBE_INTERVAL \"5\" is not a duration");
    }

    @Test
    void aMissingOrHugeFileIsRefused() {
        assertThatThrownBy(() -> Configuration.missingFlags(node, List.of("--config=" + folder + "/none"), Map.of()))
                .hasMessageContaining("does not exist");
        assertThatThrownBy(() -> flagsOf("#".repeat(70_000))).hasMessageContaining("over 64 KiB");
    }

    @Test
    void doctorSkipsTheKeysOfOtherCommandsButNotMisspeltOnes() throws IOException {
        CommandSpec doctor = new CommandLine(new DoctorCommand()).getCommandSpec();
        List<String> given = List.of("--config=" + write(CLEAN + "rpc-timeout: 1m\ntokens-file: t\n"));
        assertThat(Configuration.missingFlags(doctor, given, Map.of()))
                .containsExactly("--plugin=ebs=/run/ebs.sock", "--node=n1");

        write("rpc-timout: 1m");
        assertThatThrownBy(() -> Configuration.missingFlags(doctor, given, Map.of()))
                .hasMessageContaining("Did you mean \"rpc-timeout\"?");
    }

    @Test
    void aDamagedFileIsReadOrRefusedInOneLine() throws IOException {
        Random random = new Random(6);
        byte[] special = "\n\t :-[]{}&*!|>'\"%@`#\\\0?,".getBytes(StandardCharsets.US_ASCII);
        List<String> refusals = new ArrayList<>();
        for (int round = 0; round < 1000; round++) {
            byte[] bytes = CLEAN.getBytes(StandardCharsets.US_ASCII);
            for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
                bytes[random.nextInt(bytes.length)] =
                        random.nextInt(4) > 0 ? special[random.nextInt(special.length)] : (byte) random.nextInt();
            }
            try {
                flagsOf(bytes);
            } catch (InvalidInputException e) {
                refusals.add(e.getMessage());
            }
        }
        assertThat(refusals)
                .isNotEmpty()
                .allSatisfy(
                        message -> assertThat(message).contains("berth.yaml").doesNotContain("\n"));
    }

    private List<String> flagsOf(String yaml) throws IOException {
        return flagsOf(yaml.getBytes(StandardCharsets.UTF_8));
    }

    private List<String> flagsOf(byte[] yaml) throws IOException {
        Path file = Files.write(folder.resolve("berth.yaml"), yaml);
        return Configuration.missingFlags(node, List.of("--config=" + file), Map.of());
    }

    private Path write(String yaml) throws IOException {
        return Files.writeString(folder.resolve("berth.yaml"), yaml);
    }
}
