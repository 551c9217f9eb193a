package berth.cli.install;

import static org.assertj.core.api.Assertions.assertThat;

import berth.cli.temporal.TemporalBinary;
import berth.testkit.os.Daemon;
import berth.testkit.os.Folders;
import berth.testkit.os.Ports;
import berth.testkit.stack.Await;
import berth.testkit.stack.RawRestClient;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Follows docs/install.md from the archive, without systemd: tokens, HTTPS, and a Temporal of the user's own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class InstallIT {
    private static final String API_KEY = "a-key-for-this-test";
    private static final String AS_OPS = """
            export BERTH_API=https://berth.example.com:7070 BERTH_CA_CERT=/etc/berth/ca.crt
            export BERTH_CLUSTER=prod BERTH_TOKEN=$(cat /etc/berth/admin.token)
            """;

    private final ScratchHost host = new ScratchHost();
    private TemporalProxy proxy;
    private Daemon api;
    private Daemon cluster;
    private Daemon node;

    @BeforeAll
    void install() throws IOException {
        ProjectFolder.tool("curl");
        Path archive = ProjectFolder.artifact("berth-%s.tar.gz");
        Files.createSymbolicLink(host.root.resolve(archive.getFileName()), archive);
        host.run(documented("tar -xzf")).succeeded();
        // The first setup's authority also stands for that of the Temporal to which the second one moves.
        host.run("berth setup control --address localhost --cluster prod --node n1 --root .")
                .succeeded();
        Folders.write(host.root.resolve("temporal.api-key"), API_KEY + "\n");
        host.run("""
                cp /etc/berth/ca.crt temporal-ca.crt
                cp /etc/berth/temporal-client.crt client.crt
                cp /etc/berth/temporal-client.key client.key
                """ + documented("--temporal-api-key-file").strip() + " --root .\n" + documented("token create"))
                .succeeded();
        for (String file : List.of("api.yaml", "cluster.yaml", "node.yaml", "local.yaml")) {
            Folders.write(host.etc(file), host.translate(Folders.read(host.etc(file))));
        }

        // In the least convenient order: the node before its plugin, and all before Temporal.
        node = host.startUnit("berth-node");
        cluster = host.startUnit("berth-cluster");
        api = host.startUnit("berth-api");
        for (Daemon server : List.of(node, cluster, api)) {
            Await.that(server.name() + " to miss Temporal").until(() -> {
                server.requireAlive();
                return server.output().contains("Temporal");
            });
        }
        host.startUnit("berth-plugin-local");
        startTemporal();
        Await.that("the plugin to be healthy").until(() -> {
            JsonNode plugin = RawRestClient.parse(
                    host.run(AS_OPS + "berth plugin status local --json").out());
            return plugin.at("/nodes/healthy").asInt() == 1
                    && plugin.at("/controller/healthy").asBoolean();
        });
        host.run(AS_OPS + "BERTH_TOKEN=$(cat deploy.token)\n" + documented("greeting"))
                .succeeded();
    }

    private static String documented(String text) {
        return ProjectFolder.codeBlock("docs/install.md", text);
    }

    private void startTemporal() throws IOException {
        int port = Ports.free();
        String binary = TemporalBinary.find().toString();
        host.start(
                "temporal",
                List.of(binary, "server", "start-dev", "--headless", "--ip=127.0.0.1", "--port=" + port, "-n=berth"));
        proxy = new TemporalProxy(host.temporalPort, "127.0.0.1:" + port, host.etc(""), API_KEY);
    }

    @AfterAll
    void remove() {
        if (proxy != null) {
            proxy.close();
        }
        host.close();
    }

    @Test
    void sigtermEndsAWorkerCleanlyAndUnmountsNothing() {
        Path path = Path.of(
                host.run(AS_OPS + "berth attach db --node n1").succeeded().strip());
        node.terminate();

        assertThat(node.awaitExit(Await.LIMIT)).isZero();
        assertThat(path.resolve("greeting")).hasContent("hello");

        node.start();
        host.run(AS_OPS + "berth detach db --wait 2m").succeeded();
        assertThat(path).doesNotExist();
    }

    @Test
    void theApiWantsATokenThatMayDoIt() {
        assertThat(host.run(AS_OPS + "BERTH_TOKEN= berth volume list").exit()).isEqualTo(1);
        assertThat(host.run(AS_OPS + "BERTH_TOKEN=$(cat ~/deploy.token) berth volume delete db --destroy")
                        .err())
                .contains("admin");
    }

    @Test
    void doctorPassesEachConfiguration() {
        assertThat(host.run(documented("berth doctor")).succeeded())
                .contains("OK    Temporal", "OK    Heartbeats", "OK    Clock", "OK    Plugin local", "OK    Secret key")
                .contains("Mount propagation", "Fix: temporal operator namespace update --namespace berth");
        assertThat(host.run("berth doctor --config /etc/berth/cluster.yaml").succeeded())
                .contains("OK    Controller local");
        assertThat(host.run("berth doctor --config /etc/berth/local.yaml").succeeded())
                .contains("OK    Plugin local")
                .doesNotContain("Temporal");
    }

    @Test
    void temporalRefusesAWrongKeyOrNoCertificateAndDoctorSaysSo() {
        ProgramResult wrongKey = host.run(
                "echo wrong > wrong; BERTH_TEMPORAL_API_KEY_FILE=wrong berth doctor --config /etc/berth/api.yaml");
        assertThat(wrongKey.exit()).isEqualTo(1);
        assertThat(wrongKey.out()).contains("UNAUTHENTICATED", "Fix: Check --temporal-api-key-file");

        ProgramResult noCertificate = host.run(
                "grep -v -e temporal-tls-cert -e temporal-tls-key /etc/berth/api.yaml > bare; berth doctor --config bare");
        assertThat(noCertificate.exit()).isEqualTo(1);
        assertThat(noCertificate.out()).contains("FAIL  Temporal", "the client certificate");
    }

    @Test
    void everyMetricOfTheAlertsAndTheDocsIsExported() {
        List<String> named = Pattern.compile("berth_[a-z_]+")
                .matcher(ProjectFolder.read("packaging/prometheus/alerts.yml")
                        + ProjectFolder.read("docs/observability.md"))
                .results()
                .map(MatchResult::group)
                .map(name -> "\n" + name)
                .toList();
        String scrape = """
                curl -fsS --noproxy '*' 127.0.0.1:7071/metrics 127.0.0.1:7072/metrics
                curl -fsS --noproxy '*' --cacert $BERTH_CA_CERT --oauth2-bearer $BERTH_TOKEN $BERTH_API/metrics
                """;

        host.run(AS_OPS + """
                berth volume create metered --plugin local --size 16MiB --label tier=metered
                berth attach metered --node n1
                berth schedule create metered --label tier=metered --every 5s --keep 1
                """).succeeded();

        Await.that("the metrics")
                .untilAsserted(() -> assertThat(host.run(AS_OPS + scrape).out()).contains(named));
        host.run(AS_OPS + "berth schedule delete metered\nberth detach metered --wait 2m")
                .succeeded();
    }

    @Test
    void logsAreJsonWithNoStackTraceAndNoCredential() {
        String token = Folders.read(host.root.resolve("deploy.token")).strip();
        for (Daemon server : List.of(api, cluster, node)) {
            assertThat(server.output()).doesNotContain("stackTrace", API_KEY, token);
            assertThat(server.output().lines().map(RawRestClient::parse))
                    .isNotEmpty()
                    .allMatch(line -> line.has("cluster") && line.has("volume") && line.has("node"));
        }
        assertThat(api.output().lines())
                .anyMatch(line -> line.contains("berth.audit") && line.contains("deploy") && line.contains("\"db\""));
    }

    @Test
    void aClientCommandUsesTheClassDataAndLoadsNoServerClass() {
        host.run(AS_OPS + "BERTH_JAVA_OPTS=-Xlog:class+load:file=loaded berth plugin list")
                .succeeded();
        List<String> loaded = Folders.read(host.root.resolve("loaded")).lines().toList();

        assertThat(loaded).anyMatch(line -> line.endsWith("berth.cli.Main source: shared objects file"));
        assertThat(loaded)
                .noneMatch(Pattern.compile(
                                " (io\\.(grpc|temporal|dropwizard)|org\\.eclipse|berth\\.(api|worker|localcsi|cli\\.server))\\.")
                        .asPredicate());
    }

    @Test
    void theArchivesCompletionScriptCompletes() {
        String script = """
                set +eu
                source /opt/berth/completion/berth.bash
                COMP_LINE='berth worker node --node-o' COMP_WORDS=(berth worker node --node-o) COMP_CWORD=3
                _complete_berth
                echo "${COMPREPLY[@]}"
                """;

        assertThat(host.run(script).succeeded()).isEqualTo("--node-only\n");
    }

    @Test
    void theComposeScriptMakesEachSecretOnce() {
        String make = "sh '" + ProjectFolder.ROOT
                + "/packaging/compose/make-secrets.sh' compose $(id -g) >&2; cat compose/*/*";
        String first = host.run("mkdir -p compose/{database,key,tokens,admin}; " + make)
                .succeeded();

        assertThat(host.run(make).succeeded()).isEqualTo(first);
        assertThat(Folders.read(host.root.resolve("compose/database/password"))).matches("[0-9a-f]{48}");
        assertThat(host.root.resolve("compose/admin/token")).isNotEmptyFile();
    }
}
