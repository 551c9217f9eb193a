package berth.client.docker;

import static org.assertj.core.api.Assertions.assertThat;

import berth.client.docker.counts.HostIdentity;
import berth.client.docker.counts.SharedAttachment;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MountCallsTest extends PluginFixture {
    private static final HostIdentity REBOOTED = new HostIdentity("default", "n1", "machine-n1", "boot2");

    @Test
    void theVolumeIsAttachedExactlyWhileSomeMountIsUnmatched() {
        Random random = new Random(7);
        List<String> mounts = new ArrayList<>();
        for (int step = 0; step < 150; step++) {
            // Few IDs, so that they repeat as they do for `docker cp`, and some Unmounts match nothing.
            String id = "container-" + random.nextInt(3);
            int dice = random.nextInt(10);
            if (dice < 3) {
                n1.call("Mount", "db", id).ok();
                mounts.add(id);
            } else if (dice < 9) {
                n1.call("Unmount", "db", id).ok();
                mounts.remove(id);
            } else {
                start("n1");
            }
            assertThat(cluster.attached())
                    .as("at step %d, with %s", step, mounts)
                    .hasSize(mounts.isEmpty() ? 0 : 1);
        }
    }

    @Test
    void containersThatStartTogetherShareOneAttachment() {
        List<SocketChannel> calls = IntStream.range(0, 12)
                .mapToObj(i -> n1.begin("Mount", "db", "c" + i))
                .toList();
        calls.forEach(call -> assertThat(
                        FakeEngine.answer(call).ok().path("Mountpoint").asText())
                .isEqualTo(folder.toString()));

        IntStream.range(1, 12).forEach(i -> n1.call("Unmount", "db", "c" + i).ok());
        assertThat(cluster.attached()).containsExactly("db on n1");
        n1.call("Unmount", "db", "c0").ok();
        assertThat(cluster.attached()).isEmpty();
    }

    @Test
    void podmansOneIdCountsOnceAndOnlyOnItsOwnHost() {
        FakeEngine n2 = start("n2");
        n1.call("Mount", "db", SharedAttachment.PODMAN).ok();
        n1.call("Mount", "db", SharedAttachment.PODMAN).ok();

        assertThat(n2.call("Mount", "db", SharedAttachment.PODMAN).error())
                .containsPattern("held by attachment .* on node n1");
        n2.call("Unmount", "db", SharedAttachment.PODMAN).ok();
        assertThat(cluster.attached()).containsExactly("db on n1");

        n1.call("Unmount", "db", SharedAttachment.PODMAN).ok();
        assertThat(cluster.attached()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"n1.data", "wiped.data"})
    void aRebootVoidsTheCountsWhetherOrNotTheyAreStillOnDisk(String dataDir) {
        n1.call("Mount", "db", "a").ok();

        start(REBOOTED, dataDir);

        await().until(() -> cluster.attached().isEmpty());
    }

    @Test
    void countsThatAreLostWithoutARebootLeaveTheirAttachmentAlone() {
        n1.call("Mount", "db", "a").ok();

        start(new HostIdentity("default", "n1", "machine-n1", "boot1"), "wiped.data");

        assertThat(n1.call("Mount", "db", "b").error()).contains("held by");
        assertThat(cluster.attached()).containsExactly("db on n1");
    }

    @Test
    void anotherMachineGivenThisNodesNameDetachesNothing() {
        n1.call("Mount", "db", "a").ok();

        start(new HostIdentity("default", "n1", "impostor", "boot9"), "impostor.data");

        assertThat(n1.call("Mount", "db", "b").error()).contains("held by");
        assertThat(cluster.attached()).containsExactly("db on n1");
    }

    @Test
    void anAttachThatArrivesAfterItsDetachMakesWay() {
        n1.call("Mount", "db", "a").ok();
        ObjectNode late = cluster.attachment("db");
        n1.call("Unmount", "db", "a").ok();
        cluster.plant(late);

        n1.call("Mount", "db", "b").ok();

        assertThat(cluster.attachment("db").get("name")).isNotEqualTo(late.get("name"));
    }

    @Test
    void aDetachByAnOperatorStartsTheCountAfresh() {
        n1.call("Mount", "db", "forgotten").ok();
        cluster.detach("db");

        n1.call("Mount", "db", "b").ok();
        assertThat(cluster.attached()).containsExactly("db on n1");
        n1.call("Unmount", "db", "b").ok();
        assertThat(cluster.attached()).isEmpty();
    }

    @Test
    void aMountThatTheEngineGivesUpOnIsUndone() throws IOException {
        cluster.newState = "attaching";
        SocketChannel call = n1.begin("Mount", "db", "a");
        await().until(() -> !cluster.attached().isEmpty());

        call.close();

        await().until(() -> cluster.attached().isEmpty());
    }

    @Test
    void aMountWhoseAnswerIsNotHeardIsUndone() throws IOException {
        synchronized (cluster) { // Holds the API's answers back until the engine has left.
            n1.begin("Mount", "db", "a").close();
        }

        await().until(() -> log.stream().anyMatch(line -> line.startsWith("Let go of volume db")));
        assertThat(log).anyMatch(line -> line.startsWith("Attached volume db"));
        assertThat(cluster.attached()).isEmpty();
    }

    @Test
    void aCallerThatClosesOnlyItsSendingHalfIsServed() throws IOException {
        cluster.newState = "attaching";
        SocketChannel call = n1.begin("Mount", "db", "a").shutdownOutput();
        await().until(() -> !cluster.attached().isEmpty());

        cluster.plant(cluster.attachment("db").put("state", "attached"));

        FakeEngine.answer(call).ok();
    }

    @Test
    void aMountThatTakesTooLongSaysWhyAndIsUndone() {
        callTimeout = Duration.ofMillis(200);
        start("n1");
        cluster.newState = "attaching";

        assertThat(n1.call("Mount", "db", "a").error()).contains("Gave up after 200ms", "The disk is slow.");
        await().until(() -> cluster.attached().isEmpty());
    }

    @Test
    void aFailedAttachIsReportedAndClearedAway() {
        cluster.newState = "failed";

        assertThat(n1.call("Mount", "db", "a").error()).contains("could not be attached", "The disk is slow.");
        await().until(() -> cluster.attached().isEmpty());
    }

    @Test
    void aDetachStaysOwedThroughAnOutageAndARestart() {
        n1.call("Mount", "db", "a").ok();
        cluster.away = true;
        n1.call("Mount", "db", "b").ok();
        n1.call("Unmount", "db", "a").ok();
        n1.call("Unmount", "db", "b").ok();
        start("n1");
        assertThat(cluster.attached()).containsExactly("db on n1");

        cluster.away = false;

        await().until(() -> cluster.attached().isEmpty());
    }

    @Test
    void nothingIsAttachedThatCannotBeCounted() throws IOException {
        Files.createDirectory(folder.resolve("n1.data/mounts.json.new"));

        assertThat(n1.call("Mount", "db", "a").error()).contains("Cannot save the mount counts");
        assertThat(cluster.attached()).isEmpty();
    }

    @Test
    void aMountWaitsForAnApiThatIsAway() {
        cluster.away = true;
        SocketChannel call = n1.begin("Mount", "db", "a");
        await().until(() -> log.stream().anyMatch(line -> line.contains("waits for the API")));

        cluster.away = false;

        FakeEngine.answer(call).ok();
    }

    @Test
    void aMountGivesUpOnTheApiOnlyWhenItsWaitEnds() {
        callTimeout = Duration.ofSeconds(4);
        start("n1");
        cluster.close();

        assertThat(n1.call("Mount", "db", "a").error()).contains("Gave up after 4s", "No answer from the API");
    }

    @Test
    void aDetachThatAnUnknownClusterAnswersStaysOwed() {
        n1.call("Mount", "db", "a").ok();
        cluster.mistyped = true;
        n1.call("Unmount", "db", "a").ok();

        await().until(() -> log.stream().anyMatch(line -> line.contains("No cluster worker")));
        assertThat(folder.resolve("n1.data/mounts.json")).content().contains("\"db\"");
    }
}
