package berth.cli.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import berth.testkit.os.Folders;
import berth.testkit.rpc.Fault;
import berth.testkit.rpc.Rpc;
import berth.testkit.stack.Await;
import berth.testkit.stack.TestVolume;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** {@code berth docker-plugin}. */
abstract class DockerScenarios extends HostsStackScenarios {
    @Test
    void aPodmanContainerWritesOnOneNodeAndAnotherReadsOnTheSecond() {
        needPodman();
        DockerPluginProcess first = DockerPluginProcess.launch(folder, "n1", hosts.address());
        DockerPluginProcess second = DockerPluginProcess.launch(folder, "n2", hosts.address());
        Podman n1 = new Podman(folder.resolve("n1"), first.ready());
        Podman n2 = new Podman(folder.resolve("n2"), second.ready());
        TestVolume volume = named();
        String id = volume.id();
        try {
            n1.call(
                            "volume",
                            "create",
                            "--driver=berth",
                            "-o",
                            "size=1GiB",
                            "-o",
                            "reclaim=delete",
                            "-o",
                            "parameter.label=" + id,
                            id)
                    .succeeded();
            n2.call("volume", "create", "--driver=berth", id).succeeded();
            assertThat(hosts.disk.admin().bytes(id)).isEqualTo(1L << 30);

            n1.run(id, "/busybox sleep 999", "--detach", "--name=keeper").succeeded();
            n1.run(id, "echo from n1 > /data/note", "--rm").succeeded();
            assertOn(volume, "n1");
            assertThat(n2.run(id, "echo from n2 > /data/note", "--rm").err()).contains("held by", "on node n1");
            n1.call("rm", "--force", "--time=0", "keeper").succeeded();
            awaitFree(volume);

            assertThat(n2.run(id, "/busybox cat /data/note", "--rm").succeeded())
                    .isEqualTo("from n1\n");
            n2.call("volume", "rm", id).succeeded();
            assertThat(hosts.disk.admin().exists(id)).isFalse();
        } finally {
            List.of(n1, n2).forEach(podman -> podman.call("rm", "--all", "--force", "--time=0"));
        }
    }

    @Test
    void aRemoveSparesARunningContainerAndReleasesAMountThatWasNeverUnmounted() throws IOException {
        needPodman();
        assumeTrue(
                Files.exists(Path.of("/proc/2/comm"))
                        && Files.readString(Path.of("/proc/2/comm")).equals("kthreadd\n"),
                "needs the host's PID namespace");
        DockerPluginProcess plugin =
                DockerPluginProcess.launch(folder, "n1", hosts.address()).ready();
        Podman podman = new Podman(folder.resolve("n1"), plugin);
        TestVolume volume = created();
        try {
            podman.call("volume", "create", "--driver=berth", volume.id()).succeeded();
            podman.run(volume.id(), "/busybox sleep 999", "--detach", "--name=keeper")
                    .succeeded();
            plugin.mount(volume.id(), "forgotten");

            try (SocketChannel call = plugin.begin("Remove", volume.id(), "")) {
                assertThat(Channels.newInputStream(call)).asString(UTF_8).contains("has it mounted at");
            }
            assertOn(volume, "n1");
        } finally {
            podman.call("rm", "--all", "--force", "--time=0");
        }

        // Another scenario's container has a copy of every mount for a moment, while it starts.
        Await.that("the Remove to succeed").untilAsserted(() -> plugin.call("Remove", volume.id(), ""));
        api.get(volume.route()).expect(404);
    }

    @Test
    void aPruneForgetsAnotherHostsVolumeUnlessThePluginHidesOthers() {
        needPodman();
        DockerPluginProcess hiding = DockerPluginProcess.launch(folder, "n1", hosts.address(), "--hide-others");
        DockerPluginProcess plain = DockerPluginProcess.launch(folder, "n2", hosts.address());
        Podman n1 = new Podman(folder.resolve("n1"), hiding.ready());
        Podman n2 = new Podman(folder.resolve("n2"), plain.ready());
        TestVolume ofN1 = named();
        TestVolume ofN2 = named();
        TestVolume ofApi = created();
        n2.call("volume", "create", "--driver=berth", ofN2.id()).succeeded();
        for (TestVolume volume : List.of(ofN1, ofN2, ofApi)) {
            n1.call("volume", "create", "--driver=berth", volume.id()).succeeded();
        }

        n1.call("volume", "prune", "--force").succeeded();

        api.get(ofN1.route()).expect(404);
        api.get(ofN2.route()).expect(200);
        api.get(ofApi.route()).expect(200);
        // Either command fails if another scenario's volume has gone since the reload listed it.
        Await.that("a reload").untilAsserted(() -> {
            n1.call("volume", "reload").succeeded();
            assertThat(n1.call("volume", "ls", "--quiet").succeeded().lines())
                    .doesNotContain(ofN1.id(), ofN2.id(), ofApi.id());
        });

        n2.call("volume", "create", "--driver=berth", ofApi.id()).succeeded();
        n2.call("volume", "prune", "--force").succeeded();

        api.get(ofN2.route()).expect(404);
        api.get(ofApi.route()).expect(404);
    }

    @Test
    void aKilledPluginKeepsItsCountsAndUndoesTheMountThatItWasServing() throws IOException {
        DockerPluginProcess plugin =
                DockerPluginProcess.launch(folder, "n1", hosts.address()).ready();
        TestVolume shared = created();
        TestVolume pending = created();
        Path path = plugin.mount(shared.id(), "a");
        assertThat(plugin.mount(shared.id(), "b")).isEqualTo(path);
        Folders.write(path.resolve("note"), "kept");
        // Open as in a container, or the plugin would drop the counts after a minute.
        try (InputStream note = Files.newInputStream(path.resolve("note"))) {
            Fault slow = hosts.disk.on(Rpc.NODE_STAGE).of(pending.id()).hold();
            SocketChannel call = plugin.begin("Mount", pending.id(), "c");
            slow.awaitHits(1);

            plugin.process().kill();
            call.close();
            slow.lift();
            Await.that("the orphaned attach").untilAsserted(() -> assertOn(pending, "n1"));
            plugin.ready();

            awaitFree(pending);
            plugin.call("Unmount", shared.id(), "a");
            assertOn(shared, "n1");
            assertThat(note).hasContent("kept");
        }
        plugin.call("Unmount", shared.id(), "b");
        awaitFree(shared);

        plugin.call("Remove", shared.id(), "");
        api.get(shared.route()).expect(404);
        assertThat(stored(shared, "note")).hasContent("kept");
        plugin.process().terminate();
        assertThat(plugin.process().awaitExit(Await.LIMIT)).isZero();
        assertThat(plugin.socket()).doesNotExist();
    }

    @Test
    void anUnmountWhileTheApiIsAwayIsCarriedOutWhenItReturns() throws IOException {
        HostsStack.SpareApi spare = hosts.spareApi();
        DockerPluginProcess plugin =
                DockerPluginProcess.launch(folder, "n1", spare.address()).ready();
        TestVolume volume = created();
        Folders.write(plugin.mount(volume.id(), "a").resolve("note"), "kept");

        spare.process().kill();
        plugin.call("Unmount", volume.id(), "a");
        plugin.process().kill();
        plugin.ready();
        assertOn(volume, "n1");
        spare.start();

        awaitFree(volume);
        assertThat(volume.attach("reader", "n2").resolve("note")).hasContent("kept");
        volume.detach("reader");
        spare.process().kill();
    }

    @Test
    void aMountThatTheEngineGivesUpOnLeavesNothingAttached() throws IOException {
        DockerPluginProcess plugin =
                DockerPluginProcess.launch(folder, "n2", hosts.address()).ready();
        TestVolume volume = created();
        Fault slow = hosts.disk.on(Rpc.NODE_STAGE).of(volume.id()).hold();
        SocketChannel call = plugin.begin("Mount", volume.id(), "a");
        slow.awaitHits(1);

        call.close();

        Await.that("the plugin to notice").until(() -> plugin.process().output().contains("The engine gave up"));
        slow.lift();
        awaitFree(volume);
    }

    @Test
    void aRebootFreesWhatTheContainersHeld() throws IOException {
        var machine = hosts.cluster.startNode("n3", List.of(hosts.disk)).awaitReady();
        DockerPluginProcess plugin =
                DockerPluginProcess.launch(folder, "n3", hosts.address()).ready();
        TestVolume volume = created();
        Folders.write(plugin.mount(volume.id(), "a").resolve("note"), "kept");

        machine.reboot();
        plugin.reboot();

        awaitFree(volume);
        assertThat(stored(volume, "note")).hasContent("kept");
    }
}
