package berth.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testkit.driver.Lie;
import berth.testkit.driver.StorageAdmin;
import berth.testkit.os.Daemon;
import berth.testkit.os.FuseMounts;
import berth.testkit.os.MountPoints;
import berth.testkit.os.Programs;
import berth.testkit.rpc.Fault;
import berth.testkit.rpc.Rpc;
import berth.testkit.stack.RawResponse;
import berth.testkit.stack.TestVolume;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Mounts that die, hang or change under an attachment. */
abstract class MountScenarios extends Scenarios {
    private static final String MANY = TestVolume.mode("single-node-multi-writer");

    private final StorageAdmin storage = SharedStack.get().disk.admin();

    @Test
    void aDeadTargetIsMadeAgainAndItsStageIsLeftAlone() {
        needFuse();
        TestVolume db = created();
        Path path = db.attach("app", "n1");
        writeNote(path);
        Fault pause = db.driver().on(Rpc.NODE_UNPUBLISH).of(db.id()).hold();

        storage.killMount(db.id(), "n1", path);
        awaitCondition(db, "dead");
        pause.lift();

        assertRestored(db, "app", path);
        assertThat(db.calls(Rpc.NODE_UNSTAGE)).isEmpty();
        assertThat(db.calls(Rpc.CONTROLLER_UNPUBLISH)).isEmpty();
    }

    @Test
    void aDeadStageIsMadeAgainWithEachOfItsBinds() {
        needFuse();
        TestVolume db = created(MANY);
        Path one = db.attach("one", "n2");
        Path two = db.attach("two", "n2");
        writeNote(one);

        storage.killStage(db.id(), "n2");

        assertRestored(db, "one", one);
        assertRestored(db, "two", two);
        assertThat(db.steps()).containsSequence("NodeUnstageVolume n2", "NodeStageVolume n2");
        assertThat(db.calls(Rpc.CONTROLLER_UNPUBLISH)).isEmpty();
    }

    @Test
    void aHungMountIsReportedAndHoldsUpNothingElse() {
        needFuse();
        TestVolume db = created();
        Path path = coverable(db.attach("app", "n1"));

        Daemon daemon = stack().startProgram("hanging-fuse", FuseMounts.hangingDaemon(path));
        try {
            awaitCondition(db, "hangs");
            TestVolume other = created();
            other.attach("app", "n1");
            other.detach("app");
            MountPoints.unmount(path);
        } finally {
            daemon.kill();
        }

        assertOnlyReported(db, "n1");
    }

    @Test
    void aMountThatSomethingElseHasReplacedIsReported() {
        needMounts();
        TestVolume db = created();
        Path path = coverable(db.attach("app", "n2"));

        mountSmallDisk(path);
        awaitCondition(db, "replaced by a mount of type tmpfs");
        MountPoints.unmount(path);

        assertOnlyReported(db, "n2");
    }

    @Test
    void aMountThatTurnsReadOnlyIsReported() {
        needMounts();
        TestVolume db = created();
        Path path = db.attach("app", "n1");

        Programs.run("mount", "-n", "-o", "remount,bind,ro", path.toString());
        awaitCondition(db, "read-only");
        Programs.run("mount", "-n", "-o", "remount,bind,rw", path.toString());

        assertOnlyReported(db, "n1");
    }

    @Test
    void aFullVolumeIsReported() throws IOException {
        needMounts();
        TestVolume db = created();
        mountSmallDisk(storage.data(db.id()));

        Path filler = fill(db.attach("app", "n2"));
        awaitCondition(db, "full");
        Files.delete(filler);

        assertOnlyReported(db, "n2");
        db.detach("app");
        MountPoints.unmount(storage.data(db.id()));
    }

    @Test
    void whatTheDriverReportsIsShown() {
        TestVolume db = created();
        db.attach("app", "n1");

        storage.reportAbnormal(db.id(), "journal aborted");
        awaitCondition(db, "journal aborted");
        storage.reportAbnormal(db.id(), "");

        assertOnlyReported(db, "n1");
    }

    @Test
    void aStageThatVanishedIsMadeAgainBeforeTheNextPublish() {
        TestVolume db = created(MANY);
        writeNote(db.attach("one", "n1"));
        if (mayMount()) {
            // A link has no staging mount that berth could look for, so there the driver refuses.
            storage.lie(db.id(), Lie.UNCHECKED_STAGE);
        }

        storage.loseStage(db.id(), "n1");

        assertNote(db.attach("two", "n1"));
        assertThat(db.steps()).endsWith("NodeStageVolume n1", "NodePublishVolume n1");
        assertThat(db.calls(Rpc.NODE_UNPUBLISH)).isEmpty();
    }

    private void needFuse() {
        need(FuseMounts.possibleIn(stack().folder()), "root and /dev/fuse");
    }

    /** Where mounts are shared, one on top of a bind would also cover its source. */
    private static Path coverable(Path mount) {
        Programs.run("mount", "-n", "--make-private", mount.toString());
        return mount;
    }

    private void awaitCondition(TestVolume volume, String words) {
        for (String route : List.of(volume.route("app"), volume.route())) {
            RawResponse shown = api().await(
                            route,
                            "a condition: " + words,
                            answer -> answer.text("condition/message").contains(words));
            assertThat(shown.at("condition/abnormal").asBoolean()).isTrue();
            assertThat(shown.text("condition/since")).isNotEmpty();
        }
    }

    private void assertOnlyReported(TestVolume volume, String node) {
        RawResponse shown = api().await(
                        volume.route(),
                        "no condition",
                        answer -> !answer.at("condition/abnormal").asBoolean());
        assertThat(shown.text("attachments/0/state")).isEqualTo("attached");
        assertThat(shown.text("attachments/0/restoredAt")).isEmpty();
        assertSteps(volume, up(node));
    }

    private void assertRestored(TestVolume volume, String name, Path path) {
        RawResponse shown = api().await(
                        volume.route(name),
                        "the repair",
                        answer -> !answer.text("restoredAt").isEmpty()
                                && answer.text("state").equals("attached")
                                && !answer.at("condition/abnormal").asBoolean());
        assertThat(shown.text("path")).isEqualTo(path.toString());
        assertNote(path);
    }
}
