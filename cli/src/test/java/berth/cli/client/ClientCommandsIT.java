package berth.cli.client;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testkit.os.Daemon;
import berth.testkit.os.Folders;
import berth.testkit.os.Ports;
import berth.testkit.stack.Await;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The client commands as a user runs them, against {@code berth dev}. */
class ClientCommandsIT {
    private static final String LAUNCHER =
            Path.of(System.getProperty("berth.root"), "berth").toString();

    private static Path folder;
    private static String listen;
    private static Daemon dev;

    private record Outcome(int exit, String out, String err) {}

    @BeforeAll
    static void startDev() {
        folder = Folders.temporary("berth-client");
        listen = "127.0.0.1:" + Ports.free();
        List<String> command = List.of(
                LAUNCHER,
                "dev",
                "--data-dir",
                folder.resolve("dev").toString(),
                "--listen",
                listen,
                "--temporal-port",
                String.valueOf(Ports.free()),
                "--ui-port",
                String.valueOf(Ports.free()));
        dev = new Daemon("dev", command, folder.resolve("dev.log")).start();
        Await.that("berth dev is ready").until(() -> {
            dev.requireAlive();
            return dev.output().contains("berth is ready");
        });
    }

    @AfterAll
    static void stopDev() throws Exception {
        try {
            // A test that failed may have left a volume mounted.
            berth("node drain node-1");
            berth("node drain node-2");
            dev.terminate();
            dev.awaitExit(Await.LIMIT);
        } finally {
            dev.kill();
        }
        Folders.delete(folder);
    }

    @Test
    void aVolumeMovesByTheCommandThatExplainSuggests() throws Exception {
        assertThat(succeed("volume create db[0] --plugin local --size 16MiB"))
                .isEqualTo("Volume db[0] is ready (16MiB).\n");
        Path first = Path.of(succeed("attach db[0] --node node-1").strip());
        Files.writeString(first.resolve("note"), "hello");
        assertThat(succeed("volume stats db[0]")).contains("node-1");

        Outcome refused = berth("attach db[0] --node node-2");
        assertThat(refused.exit()).isEqualTo(1);
        assertThat(refused.err()).contains("node-1");
        Outcome queued = berth("attach db[0] --node node-2 --queue --owner job --wait 1s");
        assertThat(queued.exit()).isEqualTo(3);
        assertThat(queued.out()).isEmpty();
        assertThat(queued.err()).contains("node-1");

        JsonNode explained = json("explain db[0]");
        assertThat(explained.path("timeline").findValuesAsText("node")).contains("node-1");
        String remedy = explained.at("/remedies/0/command").asText();
        assertThat(remedy).startsWith("berth detach 'db[0]' --name node-1 --uid ");
        assertThat(run(List.of("sh", "-c", "\"$0\"" + remedy.substring("berth".length()), LAUNCHER), Map.of())
                        .exit())
                .isZero();

        Path second = Path.of(
                succeed("attach db[0] --node node-2 --queue --owner job").strip());
        assertThat(second.resolve("note")).hasContent("hello");
        assertThat(succeed("owner renew job --lease 5m")).containsPattern("runs until \\d{4}-");
        assertThat(succeed("owner status job")).containsPattern("db\\[0] +node-2 +node-2");
        succeed("owner release job");
        assertThat(second.resolve("note")).doesNotExist();
        succeed("volume delete db[0] --destroy");
        assertThat(berth("volume status db[0]").exit()).isEqualTo(1);
    }

    @Test
    void anAppliedVolumeIsChangedCopiedForgottenAndRegistered() throws Exception {
        Path spec = Files.writeString(folder.resolve("logs.hcl"), """
                id = "logs"
                type = "csi"
                plugin_id = "san"
                capacity_min = "16MiB"
                secrets { key = "hunter2" }
                """);
        succeed("volume apply --plugin local " + spec);
        assertThat(succeed("volume grow logs --size 32MiB")).contains("32MiB");
        JsonNode modified = json("volume modify logs --mutable-parameter mode=0700");
        assertThat(modified.at("/mutableParameters/mode").asText()).isEqualTo("0700");
        assertThat(modified.at("/secrets/key").asText()).isEqualTo("***");
        succeed("volume apply " + Files.writeString(folder.resolve("logs.json"), modified.toString()));

        succeed("snapshot create nightly --volume logs");
        assertThat(json("volume create restored --plugin local --from-snapshot nightly")
                        .path("state")
                        .asText())
                .isEqualTo("ready");
        succeed("snapshot delete nightly");

        String externalId = modified.path("externalId").asText();
        succeed("volume delete logs");
        assertThat(succeed("plugin volumes local")).contains(externalId);
        succeed("volume register logs-again --plugin local --external-id " + externalId);
        Await.that("the list shows it")
                .untilAsserted(() -> assertThat(succeed("volume list")).containsPattern("logs-again +local +ready"));
    }

    @Test
    void anOperatorSeesAndSteersTheCluster() throws Exception {
        assertThat(succeed("plugin status local"))
                .containsPattern("Controller +healthy")
                .contains("CREATE_DELETE_VOLUME");
        succeed("node drain node-1");
        assertThat(succeed("node status node-1"))
                .containsPattern("State +draining")
                .containsPattern("local +yes");
        succeed("node undrain node-1");
        Outcome alive = berth("node fence node-1 --json");
        assertThat(alive.exit()).isEqualTo(1);
        assertThat(alive.out()).contains("\"code\": \"node-alive\"");
        assertThat(succeed("gc")).startsWith("No differences were found");
    }

    @Test
    void aClientCommandLoadsNoServerClassesAndNoSlowOnes() throws Exception {
        Path log = folder.resolve("classes.log");
        Outcome outcome = run(
                List.of(LAUNCHER, "volume", "list"),
                Map.of("BERTH_JAVA_OPTS", "-Xlog:class+load:file=" + log + ":none"));
        assertThat(outcome.exit()).isZero();
        List<String> loaded = Files.readAllLines(log).stream()
                .map(line -> line.split(" ", 2)[0])
                .toList();
        assertThat(loaded).contains("berth.client.rest.ApiClient");
        assertThat(loaded)
                .filteredOn(
                        name -> name.matches(
                                "(io\\.(temporal|grpc|netty|dropwizard|micrometer)|com\\.google|org\\.(eclipse|glassfish|yaml)"
                                        + "|ch\\.qos|java\\.net\\.http|berth\\.(api|worker|workflows|activities|csi|local\\w*))\\..*|.*\\.ObjectMapper"))
                .isEmpty();
    }

    private static JsonNode json(String line) throws Exception {
        return new ObjectMapper().readTree(succeed(line + " --json"));
    }

    private static String succeed(String line) throws Exception {
        Outcome outcome = berth(line);
        assertThat(outcome.exit()).as("berth %s: %s", line, outcome.err()).isZero();
        return outcome.out();
    }

    private static Outcome berth(String line) throws Exception {
        List<String> command = new ArrayList<>(List.of(LAUNCHER));
        command.addAll(List.of(line.split(" ")));
        return run(command, Map.of());
    }

    private static Outcome run(List<String> command, Map<String, String> variables)
            throws IOException, InterruptedException {
        Path out = folder.resolve("out");
        Path err = folder.resolve("err");
        ProcessBuilder builder =
                Daemon.isolated(command).redirectOutput(out.toFile()).redirectError(err.toFile());
        builder.environment().put("BERTH_API", listen);
        builder.environment().putAll(variables);
        Process process = builder.start();
        try {
            assertThat(process.waitFor(Await.LIMIT.toSeconds(), TimeUnit.SECONDS))
                    .as("%s ends", command)
                    .isTrue();
        } finally {
            process.destroyForcibly();
        }
        return new Outcome(process.exitValue(), Files.readString(out), Files.readString(err));
    }
}
