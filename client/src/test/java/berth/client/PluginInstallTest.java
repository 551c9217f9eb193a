package berth.client;

import static org.assertj.core.api.Assertions.assertThat;

import berth.client.plugin.install.FakeInstallHost;
import berth.client.plugin.install.FakeInstallHost.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PluginInstallTest {
    private static final String UNIT = "berth-plugin-nas.service";
    private static final String RECIPE = "--recipe nfs --var server=s --var share=/e";

    @RegisterExtension
    final CannedApi api = new CannedApi();

    private FakeInstallHost host;

    @BeforeEach
    void healthyCluster(@TempDir Path root) {
        host = new FakeInstallHost(root).withWorker("node.yaml").withWorker("cluster.yaml");
        api.on("GET ", 200, "{name: 'default', state: 'ready'}");
        api.on("GET /plugins/nas", 200, "{name: 'nas', controller: {healthy: true}}");
        api.on("GET /nodes/n1", 200, "{name: 'n1', state: 'ready', plugins: [{name: 'nas', healthy: true}]}");
        api.on("GET /plugins/nas/settings", 200, "{}");
        api.on("PUT /plugins/nas/settings", 200, "{}");
        api.on("PUT /classes/nas", 200, "{}");
    }

    @Test
    void itStartsTheUnitAndThenStoresTheSettingsAndTheClass() {
        Outcome outcome = install(RECIPE);

        assertThat(outcome.out()).as(outcome.err()).isEqualTo("Plugin nas is ready on this host, as " + UNIT + ".\n");
        assertThat(host.orders).containsExactly("daemon-reload", "enable --now " + UNIT);
        assertThat(api.changes())
                .map(request -> CannedApi.json(request.body()))
                .containsExactly(
                        CannedApi.json("{timeouts: {CreateSnapshot: '1h', CreateVolume: '1h'}, detachFences: false}"),
                        CannedApi.json("{name: 'nas', plugin: 'nas', parameters: {server: 's', share: '/e'},"
                                + " mountFlags: ['nfsvers=4.1']}"));
    }

    @Test
    void theOperatorsSettingsAndClassAreKeptAndTheDifferenceIsSaid() {
        api.on("GET /plugins/nas/settings", 200, "{timeouts: {CreateSnapshot: '3h', CreateVolume: '60m'}, later: 1}");
        api.on("GET /classes/nas", 200, "{name: 'nas', plugin: 'nas', parameters: {server: 'other'}}");

        Outcome outcome = install(RECIPE);

        assertThat(outcome.err())
                .contains("keeps its setting timeouts.CreateSnapshot=3h", "Class nas differs")
                .doesNotContain("CreateVolume");
        assertThat(api.changes())
                .map(request -> CannedApi.json(request.body()))
                .containsExactly(CannedApi.json(
                        "{timeouts: {CreateSnapshot: '3h', CreateVolume: '60m'}, detachFences: false, later: 1}"));
    }

    @Test
    void aFurtherHostNeedsNoVariablesAndNoAdmin() {
        api.on(
                "GET /plugins/nas/settings",
                200,
                "{timeouts: {CreateSnapshot: '1h', CreateVolume: '1h'}, detachFences: false}");
        api.on("GET /classes/nas", 200, "{name: 'nas', plugin: 'nas'}");

        Outcome outcome = install("--recipe nfs");

        assertThat(outcome.exit()).isZero();
        assertThat(outcome.err()).doesNotContain("warning");
        assertThat(api.changes()).isEmpty();
    }

    @Test
    void settingsThatAreRefusedFailTheInstallAndNoClassIsMade() {
        api.on("PUT /plugins/nas/settings", 403, "{code: 'forbidden', detail: 'Not an admin.'}");

        Outcome outcome = install(RECIPE);

        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(outcome.err()).contains("berth plugin settings nas --set timeouts.CreateSnapshot=1h");
        assertThat(api.changes()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            /plugins/nas | 404 | {code: 'unknown-plugin', detail: 'None.'}             | No worker has reported it
            /plugins/nas | 200 | {name: 'nas', controller: {healthy: false, message: 'No.'}} | is not healthy. No.
            /nodes/n1    | 200 | {state: 'ready', plugins: []}                         | Node n1 has not reported it
            /nodes/n1    | 200 | {state: 'ready', plugins: [{name: 'nas', healthy: false}]} | as unhealthy
            /nodes/n1    | 200 | {state: 'unreachable', plugins: [{name: 'nas', healthy: true}]} | is not running
            /nodes/n1    | 503 | {code: 'unavailable', detail: 'Temporal is away.'}    | Temporal is away
            """)
    void itIsNotReadyUntilTheWorkersSaySo(String route, int status, String answer, String reason) {
        api.on("GET " + route, status, answer);

        Outcome outcome = install(RECIPE);

        assertThat(outcome.exit()).isEqualTo(3);
        assertThat(outcome.err()).contains(reason);
        assertThat(outcome.out()).isEmpty();
    }

    @Test
    void aSilentDriverIsNotReadyWhateverTheApiRemembers() {
        host.driverProblem = Optional.of("csi.sock does not exist.");

        Outcome outcome = install("--json");

        assertThat(outcome.exit()).isEqualTo(3);
        assertThat(CannedApi.json(outcome.out()).get("reason").asText()).contains("does not exist", "journalctl");
    }

    @Test
    void aDriverThatExitsLeavesTheHostAsItWas() {
        assertThat(install("-- crash").err()).contains("exited with status 7", "No unit was left");
        assertThat(host.unit("nas")).doesNotExist();

        install("-- good");
        assertThat(install("-- crash").err()).contains("earlier units are back");
        assertThat(host.unit("nas")).content().contains("good");
        assertThat(host.running).containsExactly(UNIT);
    }

    @Test
    void theSameInstallAgainRestartsNothingAndAChangeSparesFuseMounts() {
        install("-- one");
        host.mount("data", "db", "nas", "ext4");
        assertThat(install("-- two").exit()).isZero();
        host.mount("data", "files", "nas", "fuse.geesefs");
        host.orders.clear();

        assertThat(install("-- two").exit()).isZero();
        assertThat(install("-- three").err()).contains("kill the FUSE mounts of files.");
        assertThat(install("--env-file " + host.write("e", "A=1") + " -- two").exit())
                .isEqualTo(1);
        assertThat(host.orders).noneMatch(order -> order.startsWith("stop"));

        assertThat(install("--force -- three").exit()).isZero();
        assertThat(host.orders).contains("stop " + UNIT);
    }

    @Test
    void credentialsAreCopiedForRootAloneAndStayInUse() throws IOException {
        assertThat(install("--recipe hetzner").err()).contains("--env-file FILE, with a line HCLOUD_TOKEN=");
        assertThat(install("--recipe ceph-rbd").err()).contains("--file config.json=FILE");
        assertThat(host.orders).isEmpty();

        install("--recipe hetzner --env-file " + host.write("e", "HCLOUD_TOKEN=hunter2"));
        host.orders.clear();

        assertThat(install("--recipe hetzner").exit()).isZero();
        assertThat(host.orders).noneMatch(order -> order.startsWith("stop"));
        Path copy = host.path("etc/berth/plugins/nas/env");
        assertThat(copy).hasContent("HCLOUD_TOKEN=\"hunter2\"");
        assertThat(Files.getPosixFilePermissions(copy)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void partsAreInstalledApartAndOneProcessReplacesBoth() {
        install("--part node");
        install("--part controller");
        assertThat(host.running).containsExactlyInAnyOrder(UNIT, "berth-plugin-nas-controller.service");
        Path oldSocket = host.write("plugins/nas/node.sock", "");

        install("--json");

        assertThat(host.running).containsExactly(UNIT);
        assertThat(host.unit("nas-controller")).doesNotExist();
        assertThat(oldSocket).doesNotExist();
    }

    @Test
    void aUnitOfAPackageTheOperatorOrAnotherPluginIsNeverTouched() {
        host.packaged.put(UNIT, "/lib/systemd/system/" + UNIT);
        assertThat(install("--force").err()).contains("/lib/systemd/system/" + UNIT + " exists");
        assertThat(host.uninstall("nas --force").exit()).isEqualTo(1);

        host.packaged.clear();
        host.write("etc/systemd/system/" + UNIT, "[Service]\n");
        assertThat(install("--force").err()).contains("did not write it");
        host.uninstall("nas --force");
        assertThat(host.unit("nas")).hasContent("[Service]");
        assertThat(host.orders).isEmpty();

        install("--part controller");
        assertThat(host.install("nas-controller --exec /bin/true --api " + api.address())
                        .err())
                .contains("did not write it");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            node: n1                                   | Put "plugins-dir:
            node: n1~plugin: {nas: /run/nas.sock}      | already has a plugin named nas
            """)
    void aWorkerThatWouldNotFindItIsNamedFirst(String nodeFile, String message) {
        host.write("etc/berth/node.yaml", nodeFile.replace('~', '\n'));

        assertThat(install("--json").err()).contains(message);
        assertThat(host.orders).isEmpty();
    }

    @Test
    void withoutTheApiTheHostIsNotChanged() {
        api.on("GET ", 401, "{code: 'unauthorized', detail: 'No token.'}");

        assertThat(install(RECIPE).exit()).isEqualTo(1);
        assertThat(host.unit("nas")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource({
        "data,         nas,   1, 'mounted on this host: db.'",
        "data,         '',    1, db (whose plugin is not known)",
        "another data, nas,   1, 'mounted on this host: db.'",
        "data,         other, 0, ''"
    })
    void uninstallBelievesTheMountTable(String dataFolder, String plugin, int exit, String message) {
        install("--json");
        host.mount(dataFolder, "db", plugin, "ext4");

        Outcome outcome = host.uninstall("nas");

        assertThat(outcome.exit()).isEqualTo(exit);
        assertThat(outcome.err()).contains(message);
        assertThat(host.running.contains(UNIT)).isEqualTo(exit == 1);
    }

    @Test
    void uninstallCountsALinkAndAnUnreadableTable() throws IOException {
        install("--json");
        Path link = host.write("data/volumes/db/at/pg", "");
        assertThat(host.uninstall("nas").err()).contains("db (whose plugin is not known)");

        Files.delete(link);
        Files.delete(host.path("proc/1/mountinfo"));
        assertThat(host.uninstall("nas").err()).contains("Cannot tell which volumes are mounted");
        assertThat(host.running).contains(UNIT);
    }

    @Test
    void anAttachThatFinishesDuringTheStopBringsTheDriverBack() {
        install("--json");
        host.afterOrder = order -> host.mount("data", "db", "nas", "ext4");

        assertThat(host.uninstall("nas").exit()).isEqualTo(1);
        assertThat(host.running).contains(UNIT);
    }

    @Test
    void uninstallRemovesTheSocketFolderWhateverIsInItAndCanBeRepeated() {
        install("--recipe aws-ebs");
        host.write("plugins/nas/node.sock", "");
        host.write("plugins/nas/the-drivers-own", "");

        assertThat(host.uninstall("nas").out()).contains("Removed berth-plugin-nas-controller.service and " + UNIT);
        assertThat(host.path("plugins/nas")).doesNotExist();
        assertThat(host.unit("nas")).doesNotExist();
        assertThat(host.running).isEmpty();
        assertThat(host.uninstall("nas")).isEqualTo(new Outcome(0, "Plugin nas is not installed on this host.\n", ""));
    }

    private Outcome install(String flags) {
        return host.install("nas --exec /bin/true --wait 0s --api " + api.address() + " " + flags);
    }
}
