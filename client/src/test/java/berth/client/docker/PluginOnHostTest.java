package berth.client.docker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.client.docker.counts.HostIdentity;
import berth.client.host.TestHost;
import berth.io.StartupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The plugin with real mounts, a full disk and symbolic links. */
class PluginOnHostTest extends PluginFixture {
    private static final HostIdentity N1 = new HostIdentity("default", "n1", "machine-n1", "boot1");

    @RegisterExtension
    final TestHost host = new TestHost();

    @Test
    void aRemoveNamesTheUserAndReleasesTheVolumeOnceThatHasEnded() throws IOException {
        cluster.mountPath = host.publish();
        n1.call("Mount", "db", "never-unmounted").ok();
        Process container = host.startContainer();

        assertThat(n1.call("Remove", "db").error()).contains("in use", "Process " + container.pid());
        assertThat(cluster.attached()).containsExactly("db on n1");

        TestHost.end(container);
        n1.call("Remove", "db").ok();
        assertThat(cluster.attached()).isEmpty();
        assertThat(cluster.volume("db")).isNull();
    }

    @Test
    void onAFullDiskThePluginStartsAndUnmountsAndSavesLater() throws IOException {
        Path data = host.folder().resolve("data");
        start(N1, data.toString());
        n1.call("Mount", "db", "a").ok();
        n1.call("Mount", "db", "b").ok();
        host.run("! cat /dev/zero > filler");

        start(N1, data.toString());
        assertThat(n1.call("Mount", "db", "c").error()).contains("No space left");
        n1.call("Unmount", "db", "a").ok();
        assertThat(cluster.attached()).containsExactly("db on n1");
        n1.call("Unmount", "db", "b").ok();
        await().until(() -> cluster.attached().isEmpty());

        host.run("rm filler");
        await().until(() -> !Files.readString(data.resolve("mounts.json")).contains("\"db\""));
    }

    @Test
    void withNoInodeLeftNamesAreKeptInMemoryAndSavedLater() throws IOException {
        Path data = host.folder().resolve("data");
        refreshNamesEvery = Duration.ofMillis(50);
        start(N1, data.toString());
        n1.call("Mount", "db", "a").ok();
        host.run("mount -o remount,nr_inodes=32 . && i=0 && while touch filler$i; do i=$((i+1)); done");

        cluster.plantVolume("other");
        cluster.listsVolumes = true;
        await().until(() -> log.stream().anyMatch(line -> line.contains("Cannot save the volume names")));
        n1.call("Unmount", "db", "a").ok();
        await().until(() -> cluster.attached().isEmpty());
        cluster.away = true;
        await().untilAsserted(() -> n1.call("Get", "other").ok());

        host.run("rm filler*");
        await().until(() -> Files.exists(data.resolve("known/other")));
    }

    @Test
    void aVolumeThatIsInUseHereIsNotHidden() throws IOException {
        hideOthers = true;
        FakeEngine n2 = start("n2");
        cluster.mountPath = host.publish();
        n2.call("Mount", "db", "never-unmounted").ok();
        Process container = host.startContainer();
        assertThat(n2.call("Remove", "db").error()).contains("in use on this host", "Process " + container.pid());

        TestHost.end(container);
        n2.call("Remove", "db").ok();
        assertThat(cluster.attached()).isEmpty();
        assertThat(cluster.volume("db")).isNotNull();
    }

    @Test
    void theDataFolderAndItsListOfVolumesMayBeLinks() throws IOException {
        Path real = Files.createDirectory(folder.resolve("real"));
        Path known = Files.createDirectory(folder.resolve("elsewhere"));
        Files.createSymbolicLink(real.resolve("known"), known);
        Files.createSymbolicLink(folder.resolve("link"), real);

        start(N1, "link");
        n1.call("Get", "db").ok();
        n1.call("Mount", "db", "a").ok();

        assertThat(real.resolve("mounts.json")).content().contains("\"db\"");
        assertThat(known.resolve("db")).exists();
    }

    @ParameterizedTest
    @ValueSource(strings = {"data", "data/mounts.json", "data/mounts.json.new"})
    void aLinkThatCannotWorkIsRefusedByName(String name) throws IOException {
        Path link = folder.resolve(name);
        Files.createDirectories(link.getParent());
        Files.createSymbolicLink(link, folder.resolve("nowhere"));

        assertThatThrownBy(() -> start(N1, "data"))
                .isInstanceOf(StartupException.class)
                .hasMessageContaining(link + " is a symbolic link");
    }
}
