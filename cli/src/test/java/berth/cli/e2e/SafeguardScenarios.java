package berth.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testkit.driver.Lie;
import berth.testkit.driver.StrictDriver;
import berth.testkit.rpc.Fault;
import berth.testkit.rpc.Rpc;
import berth.testkit.stack.TestVolume;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Drivers that give less than was asked, and requests that would cost data. */
abstract class SafeguardScenarios extends Scenarios {
    private static final String LARGE = "'capacity':{'min':'4GiB'}";

    private final StrictDriver disk = SharedStack.get().disk;

    @Test
    void aVolumeThatIsTooSmallIsRefusedAndRemoved() {
        TestVolume db = volume(disk);
        disk.admin().lie(db.id(), Lie.SMALLER_VOLUME);

        assertThat(db.put(TestVolume.UNTIL_DONE, LARGE).expect(422).text("detail"))
                .contains("4GiB", "2GiB");

        assertSteps(db, "DeleteVolume");
    }

    @Test
    void aCloneWithoutItsContentIsRefusedAndRemoved() {
        TestVolume source = created();
        TestVolume copy = volume(disk);
        disk.admin().lie(copy.id(), Lie.NO_CONTENT_SOURCE);

        assertThat(copy.put(TestVolume.UNTIL_DONE, from("volume", source.id()))
                        .expect(422)
                        .text("detail"))
                .contains("no content source");

        assertSteps(copy, "DeleteVolume");
    }

    @Test
    void aGrowthThatFallsShortIsRefusedAndTheVolumeIsKept() {
        TestVolume db = created("'capacity':{'min':'1GiB'}");
        disk.admin().lie(db.id(), Lie.UNFINISHED_GROWTH);

        assertThat(db.put(TestVolume.UNTIL_DONE, LARGE).expect(422).text("detail"))
                .contains("4GiB", "1GiB");
        assertThat(api().get(db.route()).at("capacityBytes").asLong()).isEqualTo(1L << 30);

        disk.admin().lie(db.id());
        db.apply(LARGE);
        assertThat(disk.admin().bytes(db.id())).isEqualTo(4L << 30);
    }

    @Test
    void aWritableMountDoesNotPassForAReadOnlyOne() {
        needMounts();
        TestVolume db = created();
        disk.admin().lie(db.id(), Lie.WRITABLE_MOUNT);

        assertThat(db.putAttachment("app", "n1", TestVolume.UNTIL_DONE, "'readOnly':true")
                        .expect(422)
                        .text("detail"))
                .contains("read-only", "writable");

        db.await("app", "state", "failed");
        assertSteps(db, up("n1"), down("n1"));
    }

    @Test
    void aVolumeOutlivesTheCloneThatIsBeingCutFromIt() {
        TestVolume source = created();
        TestVolume copy = volume(disk);
        Fault slow = disk.on(Rpc.CREATE).of(copy.id()).hold();
        copy.put(TestVolume.NO_WAIT, from("volume", source.id())).expect(202);

        assertKeptFor(copy.id(), source.route() + "?destroy=true");
        slow.lift();

        api().await(copy.route(), "state", "ready");
        source.destroy();
    }

    @Test
    void theSourcesOfASnapshotAndOfARestoreOutliveThem() {
        TestVolume source = created();
        writeNote(disk.admin().data(source.id()));
        String name = unique("nightly");
        String snapshot = "/snapshots/" + name;
        Fault slowCut = disk.on(Rpc.CREATE_SNAPSHOT).of(name).hold();
        api().put(
                        snapshot + TestVolume.NO_WAIT,
                        "{'volume':'%s','parameters':{'label':'%s'}}".formatted(source.id(), name))
                .expect(202);

        assertKeptFor(name, source.route() + "?destroy=true");
        slowCut.lift();
        api().await(snapshot, "state", "ready");
        source.destroy();

        TestVolume copy = volume(disk);
        Fault slowRestore = disk.on(Rpc.CREATE).of(copy.id()).hold();
        copy.put(TestVolume.NO_WAIT, from("snapshot", name)).expect(202);
        assertKeptFor(copy.id(), snapshot);
        slowRestore.lift();
        api().await(copy.route(), "state", "ready");
        api().delete(snapshot + TestVolume.UNTIL_DONE).expect(200);
        assertNote(disk.admin().data(copy.id()));
    }

    @Test
    void aProtectedVolumeStaysUntilAPutSaysOtherwise() {
        TestVolume db = created("'protected':true").apply();

        api().delete(db.route()).expectProblem(409, "volume-protected");
        api().delete(db.route() + "?destroy=true&force=true").expectProblem(409, "volume-protected");

        db.apply("'protected':false").destroy();
        assertSteps(db, "DeleteVolume");
    }

    @Test
    void aDeleteWithAUidSparesALaterVolumeOfTheSameName() {
        TestVolume db = created();
        String delete = db.route() + TestVolume.UNTIL_DONE + "&destroy=true&uid="
                + api().get(db.route()).text("uid");
        api().delete(delete).expect(200);
        db.apply();

        api().delete(delete).expect(200);

        assertThat(api().get(db.route()).text("state")).isEqualTo("ready");
        assertThat(disk.admin().exists(db.id())).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/volumes/db", "/volumes/db/attachments/app", "/snapshots/s", "/owners/job", "/nodes/n1"})
    void aDeleteInAMisspeltClusterIsNoSuccess(String route) {
        stack().api().cluster("mian").retrying().delete(route).expectProblem(404, "unknown-cluster");
    }

    private void assertKeptFor(String dependant, String route) {
        assertThat(api().delete(route).expect(409).text("detail")).contains(dependant);
    }

    private static String from(String kind, String name) {
        return "'source':{'%s':'%s'}".formatted(kind, name);
    }
}
