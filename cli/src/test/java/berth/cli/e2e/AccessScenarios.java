package berth.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import berth.csi.v1.ControllerPublishVolumeRequest;
import berth.csi.v1.NodePublishVolumeRequest;
import berth.csi.v1.VolumeCapability;
import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Folders;
import berth.testkit.rpc.Fault;
import berth.testkit.rpc.Rpc;
import berth.testkit.stack.TestVolume;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Who may have a volume, where, and how. */
abstract class AccessScenarios extends Scenarios {
    private final SharedStack shared = SharedStack.get();

    @ParameterizedTest(name = "{0}")
    @CsvSource(textBlock = """
                    # mode,                    same node, reader elsewhere, writer elsewhere
                    single-node-writer,        409,       409,              409
                    single-node-reader-only,   409,       409,              409
                    single-node-single-writer, 409,       409,              409
                    single-node-multi-writer,  200,       409,              409
                    multi-node-reader-only,    200,       200,              200
                    multi-node-single-writer,  200,       200,              409
                    multi-node-multi-writer,   200,       200,              200
                    """)
    void eachModeAdmitsWhatCsiAllows(String mode, int sameNode, int readerElsewhere, int writerElsewhere) {
        TestVolume db = created(TestVolume.mode(mode));
        db.attach("first", "n1");

        db.putAttachment("neighbour", "n1", TestVolume.UNTIL_DONE).expect(sameNode);
        db.putAttachment("remote", "n2", TestVolume.UNTIL_DONE, "'readOnly':true")
                .expect(readerElsewhere);
        db.detach("remote");
        db.putAttachment("remote", "n2", TestVolume.UNTIL_DONE).expect(writerElsewhere);

        assertThat(publishes(db)).allSatisfy(publish -> {
            assertThat(modeOf(publish)).isEqualTo(mode.toUpperCase(Locale.ROOT).replace('-', '_'));
            assertThat(publish.getReadonly() || !mode.endsWith("reader-only")).isTrue();
        });
    }

    @Test
    void neighboursShareOneStageWhichTheLastOneUndoes() {
        TestVolume db = created(TestVolume.mode("single-node-multi-writer"));
        writeNote(db.attach("one", "n1"));
        Path second = db.attach("two", "n1");

        db.detach("one");

        assertNote(second);
        db.detach("two");
        assertSteps(db, up("n1"), "NodePublishVolume n1", "NodeUnpublishVolume n1", down("n1"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"single-node-single-writer", "single-node-multi-writer"})
    void theNewerModesFallBackForAnOlderDriver(String mode) {
        TestVolume db = volume(shared.plain).apply(TestVolume.mode(mode));
        db.attach("app", "n1");

        assertThat(modeOf(publishes(db).get(0))).isEqualTo("SINGLE_NODE_WRITER");
    }

    @Test
    void readOnlyReachesTheControllerOnlyIfItUnderstands() {
        for (StrictDriver driver : List.of(shared.disk, shared.plain)) {
            TestVolume db = volume(driver).apply();
            db.attach("app", "n1", "'readOnly':true");

            assertThat(publishes(db).get(0).getReadonly()).isTrue();
            assertThat(db.calls(Rpc.CONTROLLER_PUBLISH)
                            .get(0)
                            .request(ControllerPublishVolumeRequest.class)
                            .getReadonly())
                    .isEqualTo(driver == shared.disk);
        }
    }

    @Test
    void aBlockVolumeAppearsAsAFile() {
        TestVolume raw = created("'capabilities':[{'accessMode':'single-node-writer','accessType':'block'}]");
        Path device = raw.attach("app", "n1");
        Folders.write(device, "raw bytes");
        raw.detach("app");

        assertThat(device).doesNotExist();
        assertThat(raw.attach("app", "n2")).isRegularFile().hasContent("raw bytes");
        assertThat(publishes(raw))
                .allMatch(publish -> publish.getVolumeCapability().hasBlock());
    }

    @Test
    void mountSettingsReachTheNode() {
        TestVolume db = created("'fsType':'xfs','mountFlags':['noatime','discard'],'mountGroup':'1000'");
        db.attach("app", "n1");

        VolumeCapability.MountVolume mount =
                publishes(db).get(0).getVolumeCapability().getMount();
        assertThat(mount.getFsType()).isEqualTo("xfs");
        assertThat(mount.getMountFlagsList()).containsExactly("noatime", "discard");
        assertThat(mount.getVolumeMountGroup()).isEqualTo("1000");
    }

    @Test
    void aMountGroupIsNotSentToANodeThatLacksIt() {
        TestVolume db = volume(shared.plain).apply("'mountGroup':'1000'");
        db.attach("app", "n1");

        assertThat(publishes(db).get(0).getVolumeCapability().getMount().getVolumeMountGroup())
                .isEmpty();
    }

    @Test
    void aVolumeStaysInItsZone() {
        TestVolume db = volume(shared.zoned).apply("'topology':{'required':[{'zone':'a'}]}");

        db.putAttachment("app", "n2", "").expectProblem(422, "outside-topology");
        db.attach("app", "n1");

        assertSteps(db, up("n1"));
    }

    @Test
    void theAttachLimitCountsAttachesInFlight() {
        TestVolume first = volume(shared.zoned).apply();
        TestVolume second = volume(shared.zoned).apply();
        Fault slow = shared.zoned.on(Rpc.CONTROLLER_PUBLISH).of(first.id()).hold();
        first.beginAttach("app", "n2");
        slow.awaitHits(1);

        second.beginAttach("app", "n2");

        assertThat(second.await("app", "waitingFor", "slot").text("reason")).contains("n2");
        slow.lift();
        first.awaitAttached("app");
        assertThat(second.steps()).isEmpty();
        first.detach("app");
        second.awaitAttached("app");
    }

    private static List<NodePublishVolumeRequest> publishes(TestVolume volume) {
        return volume.calls(Rpc.NODE_PUBLISH).stream()
                .map(call -> call.request(NodePublishVolumeRequest.class))
                .toList();
    }

    private static String modeOf(NodePublishVolumeRequest publish) {
        return publish.getVolumeCapability().getAccessMode().getMode().name();
    }
}
