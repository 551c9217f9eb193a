package berth.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testkit.driver.StrictDriver;
import berth.testkit.rpc.Fault;
import berth.testkit.rpc.Rpc;
import berth.testkit.stack.Await;
import berth.testkit.stack.RawResponse;
import berth.testkit.stack.TestVolume;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Growth, modification, copies, and what a driver can tell about its volumes. */
abstract class ChangeScenarios extends Scenarios {
    private static final String SMALL = "'capacity':{'min':'1GiB'}";
    private static final String LARGE = "'capacity':{'min':'3GiB'}";
    private static final long LARGE_BYTES = 3L << 30;

    private final SharedStack shared = SharedStack.get();
    private final StrictDriver disk = shared.disk;

    @Test
    void aVolumeGrowsWhileItIsAttached() {
        TestVolume db = created(SMALL);
        db.attach("app", "n1");

        RawResponse grown = db.put(TestVolume.UNTIL_DONE, LARGE).expect(200);

        assertThat(grown.at("capacityBytes").asLong()).isEqualTo(LARGE_BYTES);
        assertSteps(db, up("n1"), "ControllerExpandVolume", "NodeExpandVolume n1");
    }

    @Test
    void growthOwedOnTheNodeIsDoneBeforeTheNextAttachIsReady() {
        TestVolume db = created(SMALL).apply(LARGE);
        Fault slow = disk.on(Rpc.NODE_EXPAND).of(db.id()).hold();
        db.beginAttach("app", "n2");
        slow.awaitHits(1);

        assertThat(api().get(db.route("app")).text("state")).isEqualTo("attaching");
        slow.lift();
        db.awaitAttached("app");
        assertThat(db.steps()).startsWith("ControllerExpandVolume").contains("NodeExpandVolume n2");
    }

    @Test
    void anOfflineDriverGrowsAVolumeOnlyOnceItIsDetached() {
        TestVolume db = volume(shared.offline).apply(SMALL);
        db.attach("app", "n1");

        assertThat(db.put("", LARGE).expect(409).text("detail")).contains("app", "n1");

        assertSteps(db, up("n1"));
        db.detach("app");
        db.apply(LARGE).attach("app", "n1");
        assertThat(shared.offline.admin().bytes(db.id())).isEqualTo(LARGE_BYTES);
        assertThat(db.steps())
                .containsSequence(
                        "ControllerUnpublishVolume n1", "ControllerExpandVolume", "ControllerPublishVolume n1")
                .contains("NodeExpandVolume n1");
    }

    @Test
    void mutableParametersAreChangedInPlace() {
        TestVolume db = created();
        db.attach("app", "n1");

        db.apply("'mutableParameters':{'iops':'3000','tier':'gold'}");
        assertThat(disk.admin().settings(db.id())).containsEntry("iops", "3000");
        db.apply("'mutableParameters':{'iops':'6000','tier':'gold'}");

        assertThat(disk.admin().settings(db.id())).isEqualTo(Map.of("iops", "6000", "tier", "gold"));
        assertSteps(db, up("n1"), "ControllerModifyVolume", "ControllerModifyVolume");
    }

    @Test
    void aSnapshotIsWaitedForAndOutlivesItsVolume() {
        TestVolume db = created();
        writeNote(db.attach("app", "n1"));
        String name = unique("nightly");
        String route = "/snapshots/" + name;
        disk.admin().snapshotReady(name, false);

        api().put(route + TestVolume.NO_WAIT, "{'volume':'%s','parameters':{'label':'%s'}}".formatted(db.id(), name))
                .expect(202);

        Await.that("a second CreateSnapshot").until(() -> disk.calls(name).size() > 1);
        assertThat(api().get(route).text("state")).isEqualTo("creating");
        disk.admin().snapshotReady(name, true);
        api().await(route, "state", "ready");
        db.detach("app");
        db.destroy();
        assertNote(created("'source':{'snapshot':'" + name + "'}").attach("app", "n2"));
        api().delete(route + TestVolume.UNTIL_DONE).expect(200);
        assertThat(disk.steps(name)).containsExactly("CreateSnapshot", "DeleteSnapshot");
    }

    @Test
    void aCloneHasTheDataOfItsSource() {
        TestVolume db = created();
        writeNote(db.attach("app", "n1"));

        assertNote(created("'source':{'volume':'" + db.id() + "'}").attach("app", "n2"));
    }

    @Test
    void statsCarryTheVolumesCondition() {
        TestVolume db = created(LARGE);
        db.attach("app", "n2");
        disk.admin().reportAbnormal(db.id(), "journal aborted");

        RawResponse stats = api().get(db.route() + "/stats").expect(200);

        assertThat(stats.each("node")).containsExactly("n2");
        assertThat(stats.at("items/0/totalBytes").asLong()).isEqualTo(LARGE_BYTES);
        assertThat(stats.at("items/0/condition/abnormal").asBoolean()).isTrue();
        assertThat(stats.text("items/0/condition/message")).contains("journal aborted");
    }

    @Test
    void theDriversOtherVolumesAndItsFreeSpaceAreShown() {
        StrictDriver driver = shared.offline;
        TestVolume known = volume(driver).apply();
        String unknown = driver.admin().seed(unique("forgotten"));
        String knownId = driver.admin().externalId(known.id());

        api().await("/plugins/offline/volumes", "only the unknown disk", answer -> {
            List<String> ids = answer.each("externalId");
            return ids.contains(unknown) && !ids.contains(knownId);
        });

        assertThat(api().get("/plugins/offline/capacity").at("availableBytes").asLong())
                .isGreaterThan(1L << 49);
    }

    @Test
    void askingForWhatTheDriverLacksNamesTheCapability() {
        TestVolume db = volume(shared.plain).apply(SMALL);
        db.attach("app", "n1");
        int calls = db.changes().size();

        assertLacks("EXPAND_VOLUME", db.put("", LARGE));
        assertLacks("MODIFY_VOLUME", db.put("", SMALL, "'mutableParameters':{'iops':'1'}"));
        assertLacks("CREATE_DELETE_SNAPSHOT", api().put("/snapshots/" + unique("no"), "{'volume':'" + db.id() + "'}"));
        assertLacks("CLONE_VOLUME", volume(shared.plain).put("", "'source':{'volume':'" + db.id() + "'}"));
        assertLacks("GET_VOLUME_STATS", api().get(db.route() + "/stats"));
        assertLacks("GET_CAPACITY", api().get("/plugins/plain/capacity"));
        assertLacks("LIST_VOLUMES", api().get("/plugins/plain/volumes"));
        assertLacks("CREATE_DELETE_VOLUME", volume(shared.nodeOnly).put(""));
        assertThat(db.changes()).hasSize(calls);
    }

    private static void assertLacks(String capability, RawResponse answer) {
        assertThat(answer.expectProblem(422, "missing-capability").text("detail"))
                .contains(capability);
    }
}
