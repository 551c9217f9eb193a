package berth.cli.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testkit.os.DockerEngine;
import berth.testkit.stack.Await;
import berth.testkit.stack.TestVolume;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code berth docker-plugin} under a real Docker engine. */
abstract class DockerEngineScenarios extends HostsStackScenarios {
    private static final String LOG_EACH_START = "echo started >> /data/log && exec /busybox sleep 999";
    private static final String[] SERVICE = {"--detach", "--name=service", "--restart=always", "--stop-timeout=0"};

    @BeforeEach
    void needEngine() {
        need(DockerEngine.available(), "root, docker.io and busybox-static");
    }

    @Test
    void aVolumeMovesBetweenTwoEngines() {
        TestVolume volume = named();
        String id = volume.id();
        try (DockerHost n1 = new DockerHost(folder, "n1");
                DockerHost n2 = new DockerHost(folder, "n2")) {
            n1.startPlugin(hosts.address(), "--hide-others");
            n2.startPlugin(hosts.address(), "--hide-others");
            n1.call("volume", "create", "--driver=berth", "--opt=reclaim=delete", "--opt=parameter.label=" + id, id)
                    .succeeded();

            n1.run(id, LOG_EACH_START, SERVICE).succeeded();
            awaitStarts(volume, 1);
            n1.call("cp", "service:/data/log", folder.resolve("copy").toString())
                    .succeeded();
            assertOn(volume, "n1");
            assertThat(n2.run(id, "echo intruder > /data/log", "--rm").err()).contains("held by", "on node n1");
            n1.call("rm", "--force", "service").succeeded();

            assertThat(n2.run(id, "/busybox cat /data/log", "--rm").succeeded()).isEqualTo("started\n");
            n2.call("volume", "rm", id).succeeded();
            assertThat(n2.volumesOf("berth")).doesNotContain(id);
            assertThat(n2.run(id, "/busybox cat /data/log", "--rm").succeeded()).isEqualTo("started\n");
            assertThat(n2.volumesOf("berth")).contains(id);
            awaitFree(volume);

            n1.call("volume", "rm", id).succeeded();
            assertThat(hosts.disk.admin().exists(id)).isFalse();
        }
    }

    @Test
    void aKilledEngineKeepsItsContainersVolumeAndGivesItUpAfterwards() {
        TestVolume volume = created();
        try (DockerHost n1 = new DockerHost(folder, "n1")) {
            n1.startPlugin(hosts.address());
            n1.run(volume.id(), LOG_EACH_START, SERVICE).succeeded();
            awaitStarts(volume, 1);

            n1.engine.kill();
            assertOn(volume, "n1");
            n1.engine.start().awaitReady();

            awaitStarts(volume, 2);
            assertOn(volume, "n1");
            n1.call("rm", "--force", "service").succeeded();
            awaitFree(volume);
        }
    }

    @Test
    void withTheApiAwayNoContainerStartsOnAnEmptyVolume() {
        needPodman();
        HostsStack.SpareApi spare = hosts.spareApi();
        TestVolume other = created();
        api.await(
                "/volumes?limit=1000",
                "the list",
                list -> list.list("items").stream()
                        .anyMatch(each -> each.path("id").asText().equals(other.id())));
        try (DockerHost n1 = new DockerHost(folder, "n1")) {
            DockerPluginProcess plugin = n1.startPlugin(spare.address());
            Path name = folder.resolve("n1.data/known").resolve(other.id());
            Await.that("the host to learn the name").until(() -> Files.exists(name));
            spare.process().kill();
            plugin.process().kill();
            plugin = n1.startPlugin(spare.address(), "--wait=1s");

            assertThat(n1.run(other.id(), "true", "--rm").err()).contains("No answer from the API");
            assertThat(n1.call(
                                    "run",
                                    "--volume-driver=berth",
                                    "--volume=unheard-of:/data",
                                    DockerEngine.BUSYBOX_IMAGE,
                                    "/busybox")
                            .err())
                    .contains("No answer from the API");
            assertThat(n1.volumesOf("local")).isEmpty();
            Podman podman = new Podman(folder.resolve("podman"), plugin);
            podman.call("volume", "create", "--driver=berth", other.id()).succeeded();
            Await.that("a reload")
                    .untilAsserted(() -> podman.call("volume", "reload").succeeded());
            podman.call("volume", "exists", other.id()).succeeded();
        } finally {
            spare.process().kill();
        }
    }

    @Test
    void anEngineThatStartsBeforeTheApiRestartsItsContainerOnTheVolume() {
        // After its reboot, the plugin would free the other scenarios' volumes on a shared node.
        hosts.cluster.startNode("n4", List.of(hosts.disk)).awaitReady();
        HostsStack.SpareApi spare = hosts.spareApi();
        TestVolume volume = created();
        try (DockerHost n4 = new DockerHost(folder, "n4")) {
            DockerPluginProcess plugin = n4.startPlugin(spare.address());
            n4.run(volume.id(), LOG_EACH_START, SERVICE).succeeded();
            awaitStarts(volume, 1);
            n4.engine.stop();
            awaitFree(volume);
            spare.process().kill();
            plugin.reboot();

            n4.engine.start();
            Await.that("the Mount to wait")
                    .until(() -> plugin.process().output().contains("waits for the API"));
            spare.start();

            awaitStarts(volume, 2);
            n4.engine.awaitReady();
        } finally {
            spare.process().kill();
        }
    }

    private void awaitStarts(TestVolume volume, int count) {
        Await.that("start " + count + " of the container")
                .untilAsserted(() -> assertThat(stored(volume, "log")).hasContent("started\n".repeat(count)));
    }
}
