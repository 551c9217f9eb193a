package berth.client.docker;

import static org.assertj.core.api.Assertions.assertThat;

import berth.client.docker.names.VolumeNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** What a host knows of the cluster's volumes without the API, and which it hides. */
class VolumeNamesTest extends PluginFixture {
    @Test
    void aVolumeMadeElsewhereIsKnownWithoutTheApiAndAfterARestart() {
        refreshNamesEvery = Duration.ofMillis(50);
        cluster.listsVolumes = true;
        start("n2");
        await().until(() -> Files.exists(folder.resolve("n2.data/known/db")));
        n1.create("later", "plugin=disk").ok();
        cluster.forget("db");
        await().until(() -> Files.exists(folder.resolve("n2.data/known/later"))
                && Files.notExists(folder.resolve("n2.data/known/db")));

        cluster.away = true;
        FakeEngine n2 = start("n2");

        assertThat(n2.call("Get", "later").ok().at("/Volume/Status/state").asText())
                .isEqualTo("unknown");
        assertThat(n2.call("Get", "db").error()).contains("away");
        assertThat(n2.list()).containsExactly("later");
    }

    @Test
    void theNamesAreReadWithinTheMinuteAndAsSoonAsALateApiAnswers() {
        assertThat(VolumeNames.REFRESH_EVERY).isLessThan(Duration.ofMinutes(1));
        cluster.listsVolumes = true;
        cluster.away = true;
        FakeEngine n2 = start("n2");
        await().until(() -> log.stream().anyMatch(line -> line.contains("Cannot list the cluster's volumes")));
        assertThat(n2.call("List", "").error()).contains("away");

        cluster.away = false;

        await().until(() -> Files.exists(folder.resolve("n2.data/known/db")));
    }

    @Test
    void aFrozenClustersMissingVolumeIsNotTakenForGone() {
        cluster.frozen = true;
        cluster.forget("db");
        assertThat(n1.list()).containsExactly("db");
        assertThat(n1.call("Get", "db").ok().at("/Volume/Status/reason").asText())
                .contains("frozen");
        assertThat(n1.call("Get", "never").error()).contains("no such volume");

        cluster.frozen = false;
        assertThat(n1.list()).isEmpty();
    }

    @Test
    void theNamesThatReleaseOneSavedAreReadAndOtherFilesAreLeftAlone() throws IOException {
        Path known = Files.createDirectories(folder.resolve("n2.data/known"));
        Files.createFile(known.resolve("old[0]"));
        Files.writeString(known.resolve("notes"), "mine");
        cluster.away = true;
        FakeEngine n2 = start("n2");
        assertThat(n2.list()).containsExactly("old[0]");

        cluster.away = false;
        assertThat(n2.list()).isEmpty();
        assertThat(known.toFile().list()).containsExactly("notes");
    }

    @Test
    void withHideOthersARemoveTouchesOnlyWhatThisHostMade() {
        hideOthers = true;
        cluster.listsVolumes = true;
        cluster.plantVolume("unlabelled");
        n1.create("scratch", "plugin=disk", "reclaim=delete").ok();
        n1.call("Mount", "db", "a").ok();
        FakeEngine n2 = start("n2");
        n2.create("own", "reclaim=delete").ok();
        n2.create("scratch").ok();

        n2.list().forEach(name -> n2.call("Remove", name).ok());

        assertThat(cluster.destroyed()).containsExactly("own");
        assertThat(cluster.attached()).containsExactly("db on n1");
        assertThat(n1.list()).containsExactly("db", "scratch", "unlabelled");
        assertThat(start("n2").list()).isEmpty();
        hideOthers = false;
        assertThat(start("n2").list()).hasSize(3);
    }

    @Test
    void aHiddenVolumeIsStillFoundByNameAndThenShowsAgain() {
        hideOthers = true;
        FakeEngine n2 = start("n2");
        n2.call("Remove", "db").ok();
        n2.call("Get", "db").ok();
        assertThat(n2.list()).containsExactly("db");

        n2.call("Remove", "db").ok();
        cluster.away = true;
        assertThat(n2.list()).isEmpty();
        n2.call("Get", "db").ok();
        assertThat(n2.list()).containsExactly("db");
    }

    @Test
    void aNameThatIsUsedAgainIsNotHidden() {
        hideOthers = true;
        cluster.listsVolumes = true;
        FakeEngine n2 = start("n2");
        n2.call("Remove", "db").ok();
        n1.call("Remove", "db").ok();
        assertThat(n2.list()).isEmpty();

        n1.create("db", "plugin=disk").ok();

        assertThat(n2.list()).containsExactly("db");
    }
}
