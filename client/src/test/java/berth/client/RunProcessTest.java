package berth.client;

import static berth.client.CannedApi.json;
import static org.assertj.core.api.Assertions.assertThat;

import berth.client.CannedApi.Reply;
import berth.client.CannedApi.Request;
import berth.client.run.RunCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** {@code berth run} as a process of its own, against the canned API. */
class RunProcessTest {
    private static final String STAY = "echo $$ > started; until test -e end; do sleep 0.1; done";

    @RegisterExtension
    final CannedApi api = new CannedApi();

    @TempDir
    Path folder;

    private Process run;
    private volatile boolean away;
    private volatile String state = "attached";
    private volatile String nodeState = "ready";
    private volatile Reply release = reply(200, "{state: 'released'}");

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new RunCommand()).execute(arguments));
    }

    @BeforeEach
    void serve() {
        api.otherwise = line -> {
            if (away) {
                return reply(503, "{code: 'unavailable', detail: 'Temporal is away.'}");
            }
            if (line.contains("/owners/")) {
                return line.startsWith("DELETE")
                        ? release
                        : reply(200, "{state: 'active', attachments: [{volume: 'db'}]}");
            }
            String body = line.contains("/nodes/")
                    ? "{state: '" + nodeState + "'}"
                    : "{state: '" + state + "', path: '" + folder + "'}";
            return reply(200, body);
        };
    }

    @AfterEach
    void end() {
        run.descendants().forEach(ProcessHandle::destroyForcibly);
        run.destroyForcibly();
    }

    @Test
    void aTokenFromAFileIsSentAndNotPassedOn() throws Exception {
        Path file = Files.writeString(folder.resolve("token"), "from-file\n");
        start(Map.of("BERTH_TOKEN_FILE", file.toString(), "BERTH_TOKEN", "other", "SHOP", "live"), "env");

        assertThat(exit()).isZero();
        assertThat(output()).contains("SHOP=live").doesNotContain("BERTH_TOKEN");
        assertThat(api.requests).extracting(Request::authorization).containsOnly("Bearer from-file");
    }

    @Test
    void withoutAFileTheVariableIsPassedOn() throws Exception {
        start(Map.of("BERTH_TOKEN", "t0k"), "env");

        assertThat(exit()).isZero();
        assertThat(output()).contains("BERTH_TOKEN=t0k");
    }

    @Test
    void aLossSendsTheStopSignalAndALongTimeoutLengthensTheLease() throws Exception {
        startAndAwait("trap 'echo got INT; exit' INT; " + STAY, "--stop-signal=sigint", "--stop-timeout=35s");

        state = "detaching";

        assertThat(exit()).isEqualTo(1);
        assertThat(output()).contains("got INT");
        assertThat(json(api.changes().get(0).body()).get("lease").asText()).isEqualTo("50s");
    }

    @Test
    void aSigtermBecomesTheStopSignalAndThenSigkill() throws Exception {
        startAndAwait("trap '' TERM; trap 'echo got USR1' USR1; " + STAY, "--stop-signal=USR1", "--stop-timeout=3s");

        run.destroy();

        assertThat(exit()).isEqualTo(137);
        assertThat(output()).contains("got USR1");
        assertThat(releases()).hasSize(1);
    }

    @Test
    void keepRunningTakesNoLeaseAndReleasesOnceTheApiIsBack() throws Exception {
        startAndAwait(STAY, "--keep-running");
        away = true;
        int before = api.requests.size();
        until(() -> api.requests.size() > before + 1);

        Files.createFile(folder.resolve("end"));
        until(() -> output().contains("tried again"));
        away = false;

        assertThat(exit()).isZero();
        assertThat(api.changes()).noneMatch(each -> each.line().startsWith("PUT /owners"));
    }

    @Test
    void keepRunningSitsOutADetachButNotAFence() throws Exception {
        startAndAwait(STAY, "--keep-running");

        state = "detaching";
        until(() -> output().contains("waits for the command to end"));
        assertThat(Path.of("/proc/" + run.pid() + "/fd")).isDirectoryContaining(this::leadsToTheVolume);
        nodeState = "fenced";

        assertThat(exit()).isEqualTo(1);
        assertThat(output()).contains("node n1 is fenced");
    }

    @Test
    void theWatchdogOfAKilledKeepRunningReleasesItsOwner() throws Exception {
        Path token = Files.writeString(folder.resolve("token"), "t0k\n");
        startAndAwait(STAY, "--keep-running", "--token-file=" + token);

        run.destroyForcibly();

        until(() -> !releases().isEmpty());
        assertThat(releases().get(0).authorization()).isEqualTo("Bearer t0k");
    }

    @Test
    void keepRunningReleasesWhatADeadRunOnThisHostLeft() throws Exception {
        start(Map.of(), "echo $BERTH_RUN_OWNER", "--keep-running");
        assertThat(exit()).isZero();
        String dead = output().strip();
        String[] parts = dead.split("\\.");
        String alive = dead.replaceFirst(
                "[0-9]+", String.valueOf(ProcessHandle.current().pid()));
        String earlierBoot = alive.replace(parts[2], "earlier");
        List<String> attachments = new ArrayList<>();
        for (String owner : List.of(
                dead, alive, earlierBoot, dead.replace(parts[1], "foreign"), dead.replace(parts[3], "hidden"), "job")) {
            attachments.add("{node: 'n1', owner: '" + owner + "'}");
        }
        api.on("GET /volumes/db", 200, "{attachments: " + attachments + "}");
        api.requests.clear();

        start(Map.of(), "true", "--keep-running");

        assertThat(exit()).isZero();
        assertThat(releases())
                .extracting(each -> each.line().replaceAll(".*/|\\?.*", ""))
                .hasSize(3)
                .startsWith(dead, earlierBoot);
    }

    @Test
    void aReleaseInAnUnknownClusterIsAFailure() throws Exception {
        release = reply(404, "{code: 'unknown-cluster', detail: 'No such cluster.'}");
        start(Map.of(), "true");

        assertThat(exit()).isEqualTo(1);
        assertThat(output()).contains("No such cluster.");
    }

    private void startAndAwait(String script, String... flags) throws IOException {
        start(Map.of(), script, flags);
        until(() -> Files.exists(folder.resolve("started")));
    }

    private void start(Map<String, String> variables, String script, String... flags) throws IOException {
        // A shell cannot trap a SIGINT that was ignored when the build was started.
        List<String> command = new ArrayList<>(List.of(
                "env",
                "--default-signal=INT",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                RunProcessTest.class.getName(),
                "--api=" + api.address(),
                "--volume=db",
                "--node=n1"));
        command.addAll(List.of(flags));
        command.addAll(List.of("--", "sh", "-c", script));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile());
        builder.environment().keySet().retainAll(List.of("PATH"));
        builder.environment().putAll(variables);
        run = builder.start();
    }

    private boolean leadsToTheVolume(Path descriptor) {
        try {
            return Files.isSameFile(descriptor, folder);
        } catch (IOException closed) {
            return false;
        }
    }

    private List<Request> releases() {
        return api.requests.stream()
                .filter(each -> each.line().startsWith("DELETE /owners/"))
                .toList();
    }

    private int exit() {
        until(() -> !run.isAlive());
        return run.exitValue();
    }

    private String output() throws IOException {
        return Files.readString(folder.resolve("output"));
    }

    private static void until(Callable<Boolean> condition) {
        Awaitility.await().atMost(Duration.ofMinutes(1)).until(condition);
    }

    private static Reply reply(int status, String body) {
        return new Reply(status, json(body).toString());
    }
}
