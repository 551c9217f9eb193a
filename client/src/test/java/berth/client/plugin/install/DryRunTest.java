package berth.client.plugin.install;

import static org.assertj.core.api.Assertions.assertThat;

import berth.client.CannedApi;
import berth.client.plugin.install.FakeInstallHost.Outcome;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The units that a command line leads to. */
class DryRunTest {
    private FakeInstallHost host;

    @BeforeEach
    void makeHost(@TempDir Path root) {
        host = new FakeInstallHost(root);
    }

    @Test
    void aContainerGetsTheHostsFoldersAndOutlivesTheWorkers() {
        host.write("etc/berth/node.yaml", "\uFEFFNode: 007\r\ndata_dir: /srv/my berth\r\npluginsDir: /run/p\r\n");

        Outcome outcome = host.install("nfs --dry-run --engine podman");

        assertThat(outcome.out())
                .contains("--nodeid=007", "--endpoint=unix:///run/p/nfs/csi.sock", "--privileged", "--network=host")
                .contains("\"--volume=/srv/my berth:/srv/my berth:rshared\"", "--volume=/dev:/dev")
                .contains("\nAfter=network-online.target\n", "\nBefore=berth-node.service berth-cluster.service\n");
        assertThat(outcome.err()).contains("--var server=VALUE", "timeouts.CreateSnapshot=1h");
        assertThat(host.orders).isEmpty();
        assertThat(host.unit("nfs")).doesNotExist();
    }

    @Test
    void underDockerTheUnitWaitsForDetachesInsteadOfPrecedingTheWorkers() {
        Outcome outcome = host.install("nfs --dry-run --engine docker");

        assertThat(outcome.out())
                .contains("After=network-online.target docker.service", "await-detach")
                .doesNotContain("Before=", "--cgroups");
        assertThat(outcome.err()).contains("--engine podman");
    }

    @ParameterizedTest
    @CsvSource({
        "node.yaml,    '',                 berth-plugin-aws-ebs.service",
        "cluster.yaml, '',                 berth-plugin-aws-ebs-controller.service",
        "node.yaml,    ' --part controller', berth-plugin-aws-ebs-controller.service",
        "other.yaml,   '',                 berth-plugin-aws-ebs.service berth-plugin-aws-ebs-controller.service",
        "other.yaml,   ' --node-only',     berth-plugin-aws-ebs.service"
    })
    void aHostGetsThePartsThatItHasWorkersFor(String file, String flags, String units) {
        host.withWorker(file);

        assertThat(json("aws-ebs" + flags).get("units").fieldNames())
                .toIterable()
                .map(unit -> Path.of(unit).getFileName().toString())
                .containsExactly(units.split(" "));
    }

    @Test
    void aControllerGetsNoPrivilegesUnlessItsRecipeSaysSo() {
        assertThat(host.install("aws-ebs --dry-run --part controller").out()).doesNotContain("privileged", "/dev");
        assertThat(host.install("juicefs --dry-run --part controller").out()).contains("--privileged");
    }

    @Test
    void aProgramCanTakeTheRecipesPlaceOfItsImage() {
        assertThat(host.install("nas --dry-run --recipe NFS --exec /opt/nfsplugin --node-only -- -v=5")
                        .out())
                .contains("ExecStart=/opt/nfsplugin --endpoint=unix:///run/berth/plugins/nas/node.sock"
                        + " --nodeid=host-1 -v=5\n")
                .contains("ExecStartPre=touch /run/berth/plugins/nas/node-only");
    }

    @Test
    void onlyKnownVariablesAreFilledAndValuesStayText() {
        assertThat(json("nfs --var server={node}$1 --var SHARE=/a\\b").at("/class/parameters"))
                .isEqualTo(CannedApi.json("{server: '{node}$1', share: '/a\\\\b'}"));
        assertThat(host.install("x --dry-run --exec /x -- {node} {other} ${node} {{node}}")
                        .out())
                .contains("ExecStart=/x host-1 \"{other}\" \"$${node}\" \"{{node}}\"\n");
    }

    @Test
    void credentialsShowAsNamesAlone() {
        Path file = host.write("token.env", "HCLOUD_TOKEN=hunter2\n");

        Outcome outcome = host.install("hetzner --dry-run --json --env-file " + file);

        assertThat(outcome.out()).contains("--env=HCLOUD_TOKEN", "EnvironmentFile=");
        assertThat(outcome.toString()).doesNotContain("hunter2", "needs");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--env API_TOKEN=hunter2",
                "--engine-arg=-eSECRET=hunter2",
                "-- --password=hunter2",
                "-- --access-key hunter2",
                "-- --options=user=me,pass=hunter2",
                "-- redis://:hunter2@db/1"
            })
    void aCredentialIsKeptOutOfTheUnit(String flags) {
        Outcome outcome = host.install("x --dry-run --image x " + flags);

        assertThat(outcome.exit()).isEqualTo(2);
        assertThat(outcome.toString()).contains("--env-file").doesNotContain("hunter2");
        assertThat(host.install("x --dry-run --image x --no-secret-check " + flags)
                        .exit())
                .isZero();
    }

    @Test
    void thePathOfACredentialIsNone() {
        assertThat(host.install("x --dry-run --image x -- --token-file {configDir}/t --use-secrets=true --key=/k")
                        .exit())
                .isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            nsf                                  | Did you mean "nfs"
            mine.yaml                            | --recipe FILE
            ../x --image x                       | not a valid name
            a[1] --image x                       | square bracket
            x --image x --exec /x                | not both
            x --image=--privileged               | not the name of an image
            x --exec /x --engine docker          | runs no container
            x --exec no-such-program             | not on the PATH
            x --exec /$x                         | in its path
            x --image x --env A-B=1              | cannot name an environment variable
            x --image x --data-dir /a:b          | colon
            x --image x --file ../a=/etc/passwd  | not a valid name
            x --image x --node-only --part controller | runs no controller
            nfs --var sever=a                    | Did you mean "server"
            seaweedfs                            | --var filer=VALUE (the filer
            """)
    void aMistakeIsNamed(String line, String message) {
        Outcome outcome = host.install("--dry-run " + line);

        assertThat(outcome.exit()).isEqualTo(2);
        assertThat(outcome.err()).contains(message);
        assertThat(outcome.out()).isEmpty();
    }

    @Test
    void aNameTooLongForASocketIsRefused() {
        assertThat(host.install("n".repeat(80) + " --image x --dry-run").err()).contains("at most 107 bytes");
    }

    private JsonNode json(String line) {
        return CannedApi.json(host.install(line + " --dry-run --json").out());
    }
}
