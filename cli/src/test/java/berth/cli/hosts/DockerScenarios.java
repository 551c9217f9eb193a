package berth.cli.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import berth.cli.install.Project;
import berth.testkit.driver.Fault;
import berth.testkit.driver.Rpc;
import berth.testkit.os.Folders;
import berth.testkit.stack.Patience;
import berth.testkit.stack.Volume;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** {@code berth docker-plugin}. */
abstract class DockerScenarios extends Scenarios {
    @Test
    void aPodmanContainerWritesOnOneNodeAndAnotherReadsOnTheSecond() {
        List.of("podman", "runc").forEach(Project::tool);
        need(Files.exists(Podman.BUSYBOX), "busybox-static");
        assumeTrue(System.getProperty("user.name").equals("root"), "Podman needs root");
        Plugin first = Plugin.launch(folder, "n1", site.address());
        Plugin second = Plugin.launch(folder, "n2", site.address());
        Podman n1 = new Podman(folder.resolve("n1"), first.ready());
        Podman n2 = new Podman(folder.resolve("n2"), second.ready());
        Volume volume = named();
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
            assertThat(site.disk.backstage().bytes(id)).isEqualTo(1L << 30);

            n1.run(id, "/busybox sleep 999", "--detach", "--name=keeper").succeeded();
            n1.run(id, "echo from n1 > /data/note", "--rm").succeeded();
            assertOn(volume, "n1");
            assertThat(n2.run(id, "echo from n2 > /data/note", "--rm").err()).contains("held by", "on node n1");
            n1.call("rm", "--force", "--time=0", "keeper").succeeded();
            awaitFree(volume);

            assertThat(n2.run(id, "/busybox cat /data/note", "--rm").succeeded())
                    .isEqualTo("from n1\n");
            n2.call("volume", "rm", id).succeeded();
            assertThat(site.disk.backstage().exists(id)).isFalse();
        } finally {
            List.of(n1, n2).forEach(podman -> podman.call("rm", "--all", "--force", "--time=0"));
        }
    }

    @Test
    void aKilledPluginKeepsItsCountsAndUndoesTheMountThatItWasServing() throws IOException {
        Plugin plugin = Plugin.launch(folder, "n1", site.address()).ready();
        Volume shared = created();
        Volume pending = created();
        Path path = plugin.mount(shared.id(), "a");
        assertThat(plugin.mount(shared.id(), "b")).isEqualTo(path);
        Folders.write(path.resolve("note"), "kept");
        Fault slow = site.disk.on(Rpc.NODE_STAGE).of(pending.id()).hold();
        SocketChannel call = plugin.begin("Mount", pending.id(), "c");
        slow.awaitHits(1);

        plugin.process().kill();
        call.close();
        slow.lift();
        Patience.await("the orphaned attach").untilAsserted(() -> assertOn(pending, "n1"));
        plugin.ready();

        awaitFree(pending);
        plugin.call("Unmount", shared.id(), "a");
        assertOn(shared, "n1");
        plugin.call("Unmount", shared.id(), "b");
        awaitFree(shared);

        plugin.call("Remove", shared.id(), "");
        api.get(shared.route()).expect(404);
        assertThat(stored(shared, "note")).hasContent("kept");
        plugin.process().terminate();
        assertThat(plugin.process().awaitExit(Patience.LIMIT)).isZero();
        assertThat(plugin.socket()).doesNotExist();
    }

    @Test
    void anUnmountWhileTheApiIsAwayIsCarriedOutWhenItReturns() throws IOException {
        Site.SpareApi spare = site.spareApi();
        Plugin plugin = Plugin.launch(folder, "n1", spare.address()).ready();
        Volume volume = created();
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
        Plugin plugin = Plugin.launch(folder, "n2", site.address()).ready();
        Volume volume = created();
        Fault slow = site.disk.on(Rpc.NODE_STAGE).of(volume.id()).hold();
        SocketChannel call = plugin.begin("Mount", volume.id(), "a");
        slow.awaitHits(1);

        call.close();

        Patience.await("the plugin to notice")
                .until(() -> plugin.process().output().contains("The engine gave up"));
        slow.lift();
        awaitFree(volume);
    }

    @Test
    void aRebootFreesWhatTheContainersHeld() throws IOException {
        var machine = site.cluster.startNode("n3", List.of(site.disk)).awaitReady();
        Plugin plugin = Plugin.launch(folder, "n3", site.address()).ready();
        Volume volume = created();
        Folders.write(plugin.mount(volume.id(), "a").resolve("note"), "kept");

        machine.reboot();
        plugin.reboot();

        awaitFree(volume);
        assertThat(stored(volume, "note")).hasContent("kept");
    }
}
