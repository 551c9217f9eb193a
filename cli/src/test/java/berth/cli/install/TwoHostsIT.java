package berth.cli.install;

import static berth.cli.install.InstalledHosts.documented;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testkit.hosts.TestHost;
import berth.testkit.hosts.TestHosts;
import berth.testkit.os.Folders;
import berth.testkit.os.Programs;
import berth.testkit.stack.Await;
import berth.testkit.stack.RawRestClient;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** The life of a service on two hosts under systemd. Each test starts where the one before it ended. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class TwoHostsIT {
    /** Slow to stop, so that a volume which goes too early loses its last line. */
    private static final String SHOP = """
            data=${1:-$BERTH_VOLUME_DB}
            note() { echo "$1 $(uname -n)" >>"$data/log"; }
            trap 'sleep 1; note stop; exit' TERM
            note start
            while :; do sleep 1 & wait; done
            """;

    /** A BMC. The test hears its orders through a pipe, since the cluster worker may write no file. */
    private static final String IPMITOOL = """
            case "$*" in
              *' n2.bmc.example.com '*' power off') echo off >/srv/test/bmc ;;
              *' n2.bmc.example.com '*' power status') cat /srv/test/power ;;
              *) exit 1 ;;
            esac
            """;

    private InstalledHosts hosts;
    private TestHost n1;
    private TestHost n2;
    private Path log;

    @BeforeAll
    void install() throws IOException {
        ProjectFolder.need(TestHosts.available(), "root, debootstrap and systemd-nspawn");
        hosts = new InstalledHosts();
        n1 = hosts.n1;
        n2 = hosts.n2;
        hosts.install();
        n1.run(documented("greeting"));
        log = Folders.walk(hosts.storage).stream()
                .filter(file -> file.endsWith("greeting"))
                .findFirst()
                .orElseThrow()
                .resolveSibling("log");
        for (TestHost host : List.of(n1, n2)) {
            hosts.program(host, "shop", SHOP);
            hosts.write(host, "/etc/systemd/system/shop.service", example("Requires=berth-volume@db"));
            hosts.write(host, "/etc/systemd/system/standby.service", example("RestartSec"));
        }
    }

    @AfterAll
    void remove() {
        if (hosts != null) {
            hosts.close();
        }
    }

    @Test
    @Order(1)
    void anotherUserIsAClientWithATokenAndHasNoOtherWayIn() {
        String asNobody = "setpriv --reuid=nobody --regid=nogroup --clear-groups ";
        n1.run(documented("token create"));

        assertThat(n1.run("BERTH_TOKEN=$(cat deploy.token) " + asNobody + "berth node list"))
                .containsPattern("n1 +ready")
                .containsPattern("n2 +ready");
        assertThat(n1.run(asNobody + "berth node list || true")).contains("cannot read the host's token");
        assertThat(n1.run("cd /; " + asNobody + "find /etc/berth -type f -readable")
                        .lines())
                .contains("/etc/berth/ca.crt")
                .allMatch(file -> file.matches(".*\\.(crt|yaml|env)|.*/setup.json"));
        assertThat(n1.run("ss --no-header --listening --tcp --numeric | awk '{ sub(/.*:/, \"\", $4); print $4 }'")
                        .lines())
                .containsExactlyInAnyOrder("7070", "7071", "7072", "7233");

        String health = "temporal operator cluster health --address 127.0.0.1:7233 --command-timeout 5s"
                + " --tls-ca-path /etc/berth/ca.crt";
        String as = " --tls-cert-path /etc/berth/%1$s.crt --tls-key-path /etc/berth/%1$s.key";
        assertThat(n1.run(health + as.formatted("temporal-client"))).contains("SERVING");
        assertThat(n1.succeeds(health)).isFalse();
        assertThat(n1.succeeds(health + as.formatted("api"))).isFalse();
    }

    @Test
    @Order(2)
    void setupAgainChangesNoFileAndRestartsNothing() {
        String state = "sha256sum /etc/berth/*; systemctl show --property=MainPID 'berth-*.service' | sort";
        hosts.onBoth(host -> {
            String before = host.run(state);
            assertThat(host.run("berth setup " + (host == n1 ? "control" : "node")))
                    .contains("is ready")
                    .doesNotContain("Wrote");
            assertThat(host.run(state)).isEqualTo(before);
        });
    }

    @Test
    @Order(3)
    void aServiceMovesWithItsData() {
        n1.run("systemctl start shop");
        awaitLog("start n1");
        assertThat(n2.succeeds("systemctl start shop")).isFalse();

        n1.run("systemctl stop berth-volume@db");
        n2.run("systemctl enable --now shop");

        awaitLog("start n1", "stop n1", "start n2");
        assertThat(n2.run("cat /run/berth-volumes/db/greeting")).isEqualTo("hello\n");
        assertThat(n1.run("cat /proc/mounts")).doesNotContain("/var/lib/berth/");
    }

    @Test
    @Order(4)
    void aDriverIsInstalledTestedAndRemovedWithNoRestartOfAWorker() {
        String workers = "systemctl show --property=MainPID berth-node berth-cluster";
        String before = n1.run(workers);
        // Its mount namespace is its own, as in a container.
        String install =
                "berth plugin install own --exec unshare -- --mount --propagation %s berth plugin local --endpoint {endpoint} --root /srv/own --node-id {node}";

        n1.run(install.formatted("slave"));
        assertThat(n1.run("berth doctor --config /etc/berth/node.yaml || true"))
                .contains("OK    Mount propagation", "OK    Mounts of local", "FAIL  Mounts of own");

        assertThat(n1.run(install.formatted("unchanged"))).contains("Plugin own is ready");
        assertThat(n1.run("berth doctor --config /etc/berth/node.yaml")).contains("OK    Mounts of own");
        assertThat(n1.run("berth plugin test own --size 8MiB"))
                .containsPattern("read-only +passed")
                .containsPattern("clone +passed");

        n1.run("berth volume create kept --plugin own; berth attach kept --node n1");
        assertThat(n1.run("berth plugin uninstall own || true")).contains("volumes are mounted", "kept");
        n1.run("berth detach kept; berth volume delete kept --destroy; berth plugin uninstall own");
        assertThat(n1.succeeds("systemctl cat berth-plugin-own")).isFalse();
        assertThat(n1.run(workers)).isEqualTo(before);
    }

    @Test
    @Order(5)
    void aCleanShutdownLeavesNothingAttachedAndTheServiceComesBack() {
        Folders.write(log, "");
        String boot = n2.run("cat /proc/sys/kernel/random/boot_id");
        // Outside any ordering, as in a login session.
        n1.run("berth volume create scratch --plugin local");
        n2.run("systemd-run berth run --volume scratch -- sh -c 'trap \"sleep 5\" TERM; sleep infinity & wait'");
        Await.that("the scratch volume").until(() -> attachments("scratch").equals(List.of("n2 attached")));

        n2.shutDown();
        assertThat(attachments("db")).isEmpty();
        assertThat(attachments("scratch")).isEmpty();

        n2.powerOn();
        awaitLog("stop n2", "start n2");
        assertThat(n2.run("cat /proc/sys/kernel/random/boot_id")).isNotEqualTo(boot);
    }

    @Test
    @Order(6)
    void aServiceComesBackAfterAPowerCut() {
        Folders.write(log, "");

        n2.powerOff();
        n2.powerOn();

        awaitLog("start n2");
        assertThat(attachments("db")).containsExactly("n2 attached");
    }

    @Test
    @Order(7)
    void aHostThatIsCutOffIsPoweredOffBeforeItsStandbyStarts() {
        Folders.write(log, "");
        Programs.run("mkfifo", hosts.exchange + "/bmc");
        Folders.write(hosts.exchange.resolve("power"), "Chassis Power is on\n");
        hosts.program(n1, "ipmitool", IPMITOOL);
        hosts.write(n1, "/root/fence.yaml", example("fence-command").replace("1m", "1s"));
        n1.run("cat fence.yaml >>/etc/berth/cluster.yaml; systemctl restart berth-cluster");
        n1.run("systemctl enable --now standby");
        Await.that("the standby").until(() -> attachments("db").contains("n1 attaching"));

        n2.cutOff();
        Programs.run("timeout", String.valueOf(Await.LIMIT.toSeconds()), "cat", hosts.exchange + "/bmc");

        assertThat(n2.succeeds("systemctl is-active shop")).isTrue();
        assertThat(attachments("db")).containsExactlyInAnyOrder("n2 attached", "n1 attaching");
        n2.powerOff();
        Folders.write(hosts.exchange.resolve("power"), "Chassis Power is off\n");
        awaitLog("start n1");
    }

    @Test
    @Order(8)
    void theControlHostDetachesAtShutdownAndItsServiceComesBack() {
        Folders.write(log, "");
        assertThat(publishedTo("n1")).isTrue();

        n1.shutDown();
        assertThat(publishedTo("n1")).isFalse();

        n1.powerOn();
        awaitLog("stop n1", "start n1");
        assertThat(n1.journal()).doesNotContain("ordering cycle", "stop-sigterm");
    }

    @Test
    @Order(9)
    void removingThePackageStopsTheServersAndKeepsKeysAndData() {
        n1.run("systemctl disable --now standby; systemctl start berth-backup; apt-get purge --yes berth");

        assertThat(n1.run("ss --no-header --listening --tcp")).isEmpty();
        assertThat(n1.succeeds("test -e /opt/berth || test -L /usr/local/bin/berth"))
                .isFalse();
        assertThat(n1.run("ls /etc/berth /var/lib/berth-temporal; cat /var/lib/berth-backup/latest.jsonl"))
                .contains("secret.key", "temporal.db", "\"scratch\"");
    }

    private static String example(String text) {
        return ProjectFolder.codeBlock("docs/run.md", text);
    }

    /** The log is in the storage, so a line that was written to a host's own disk is missing. */
    private void awaitLog(String... lines) {
        Await.that("the service's log").untilAsserted(() -> {
            assertThat(log).exists();
            assertThat(Files.readAllLines(log)).containsExactly(lines);
        });
    }

    private List<String> attachments(String volume) {
        JsonNode answer = RawRestClient.parse(n1.run("berth volume status " + volume + " --json"));
        return answer.required("attachments")
                .valueStream()
                .map(each -> each.get("node").asText() + " " + each.get("state").asText())
                .toList();
    }

    /** By the driver's own records, which can be read while berth is off. */
    private boolean publishedTo(String node) {
        return Folders.walk(hosts.storage).stream()
                .filter(file -> file.toString().endsWith(".json"))
                .anyMatch(file -> RawRestClient.parse(Folders.read(file))
                        .at("/record/nodes")
                        .has("local-" + node));
    }
}
