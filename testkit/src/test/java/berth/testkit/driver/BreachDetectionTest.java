package berth.testkit.driver;

import static org.assertj.core.api.Assertions.assertThat;

import berth.csi.v1.CapacityRange;
import berth.csi.v1.ControllerExpandVolumeRequest;
import berth.csi.v1.ControllerUnpublishVolumeRequest;
import berth.csi.v1.CreateSnapshotRequest;
import berth.csi.v1.CreateVolumeRequest;
import berth.csi.v1.DeleteVolumeRequest;
import berth.csi.v1.IdentityGrpc;
import berth.csi.v1.NodeGetInfoRequest;
import berth.csi.v1.ProbeRequest;
import berth.csi.v1.VolumeCapability.AccessMode.Mode;
import berth.testkit.os.Mounter;
import berth.testkit.rpc.Breach;
import berth.testkit.rpc.Breach.Kind;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.rpc.Fault;
import berth.testkit.rpc.Rpc;
import io.grpc.Status;
import java.util.EnumSet;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Commits each kind of breach on purpose. */
class BreachDetectionTest extends DriverFixture {
    @Test
    void aCorrectHandOverIsNoBreach() {
        on("n1").up();
        on("n1").down();
        on("n2").up();
        on("n2").down();

        assertThat(driver.breaches()).isEmpty();
        assertThat(driver.leaks()).isEmpty();
    }

    @Test
    void catchesASecondNode() {
        on("n1").attach();
        assertCaught(Kind.SECOND_WRITER, on("n2")::attach);
    }

    @Test
    void catchesASecondNodeWithoutAController() {
        restart(EnumSet.of(DriverFeature.STAGE), Mounter.SYMBOLIC_LINKS);
        on("n1").stage();
        assertCaught(Kind.SECOND_WRITER, on("n2")::stage);
    }

    @Test
    void catchesASecondTargetOnOneNode() {
        var use = on("n1");
        use.up();
        assertCaught(Kind.SECOND_WRITER, () -> use.publish("another", false));
    }

    @Test
    void catchesASecondWriterAmongReaders() {
        caller.use(db, "n1", Mode.MULTI_NODE_SINGLE_WRITER).up();
        var second = caller.use(db, "n2", Mode.MULTI_NODE_SINGLE_WRITER);
        second.attach();
        second.stage();
        second.publish("reader", true);
        assertCaught(Kind.SECOND_WRITER, () -> second.publish("writer", false));
    }

    @Test
    void catchesEachCallThatComesTooEarly() {
        var use = on("n1");
        assertCaught(Kind.ORDER, use::stage);
        use.attach();
        assertCaught(Kind.ORDER, () -> use.publish("target", false));
        use.up();
        assertCaught(Kind.ORDER, use::unstage);
        use.unpublish("target");
        assertCaught(Kind.ORDER, use::detach);
        use.unstage();
        assertCaught(
                Kind.ORDER,
                () -> caller.controller()
                        .deleteVolume(
                                DeleteVolumeRequest.newBuilder().setVolumeId(db).build()));
    }

    @Test
    void catchesOfflineGrowthOfAnAttachedVolume() {
        restart(DriverFeature.usualWith(DriverFeature.OFFLINE_GROWTH), Mounter.SYMBOLIC_LINKS);
        on("n1").attach();
        assertCaught(
                Kind.ORDER,
                () -> caller.controller()
                        .controllerExpandVolume(ControllerExpandVolumeRequest.newBuilder()
                                .setVolumeId(db)
                                .setCapacityRange(CapacityRange.newBuilder().setRequiredBytes(1L << 40))
                                .build()));
    }

    @Test
    void aFenceExcusesTheDetachButNotAStaleCallOrAnUnpaidDebt() {
        var old = on("n1");
        old.up();
        driver.admin().fenced("n1", true);
        old.detach();
        on("n2").up();
        on("n2").down();
        assertThat(driver.breaches()).isEmpty();

        assertCaught(Kind.ORDER, () -> old.publish("target", false));
        assertCaught(Kind.ORDER, old::attach);
    }

    @Test
    void catchesOverlap() {
        var use = on("n1");
        use.attach();
        Fault slow = driver.on(Rpc.NODE_STAGE).hold();
        CompletableFuture<Void> staging = CompletableFuture.runAsync(use::stage);
        slow.awaitHits(1);

        assertCaught(Kind.OVERLAP, use::detach);
        slow.lift();
        staging.join();
    }

    @Test
    void anotherProcessMayRepeatARunningCallButNotUndoIt() {
        Fault slow = driver.on(Rpc.CONTROLLER_PUBLISH).hold();
        CompletableFuture<Void> attaching = CompletableFuture.runAsync(on("n1")::attach);
        slow.awaitHits(1);
        try (DirectCaller successor = new DirectCaller(driver, folder)) {
            var use = successor.use(db, "n1", Mode.SINGLE_NODE_WRITER);
            assertThat(codeOf(use::attach)).isEqualTo(Status.Code.ABORTED);
            assertThat(driver.breaches()).isEmpty();
            assertCaught(Kind.OVERLAP, use::detach);
        }
        slow.lift();
        attaching.join();
    }

    @Test
    void catchesWrongIdsAndContexts() {
        on("n1").attach();
        assertCaught(Kind.WRONG_ID, caller.use("db", "n1", Mode.SINGLE_NODE_WRITER)::attach);
        // A new Use has not kept the publish context.
        assertCaught(Kind.WRONG_ID, on("n1")::stage);
        for (String nodeId : new String[] {"n1", ""}) {
            var request = ControllerUnpublishVolumeRequest.newBuilder()
                    .setVolumeId(db)
                    .setNodeId(nodeId)
                    .build();
            assertCaught(Kind.WRONG_ID, () -> caller.controller().controllerUnpublishVolume(request));
        }
    }

    @Test
    void catchesAMissingDeadline() {
        IdentityGrpc.newBlockingStub(caller.channel(driver.controller())).probe(ProbeRequest.getDefaultInstance());
        assertThat(driver.breaches()).extracting(Breach::kind).containsExactly(Kind.NO_DEADLINE);
    }

    @Test
    void catchesWhatIsNotAdvertised() {
        restart(EnumSet.of(DriverFeature.STAGE), Mounter.SYMBOLIC_LINKS);
        assertCaught(Kind.UNADVERTISED, () -> caller.node("n1").nodeGetInfo(NodeGetInfoRequest.getDefaultInstance()));
        assertCaught(Kind.UNADVERTISED, caller.use(db, "n1", Mode.SINGLE_NODE_MULTI_WRITER)::stage);
    }

    @Test
    void catchesAnEmptyOptionalMessage() {
        assertCaught(
                Kind.MALFORMED,
                () -> caller.controller()
                        .createVolume(create("new")
                                .setCapacityRange(CapacityRange.getDefaultInstance())
                                .build()));
    }

    @Test
    void catchesAnAttachPastTheLimit() {
        driver.node(new StorageHost("small", Map.of(), 1));
        on("small").attach();
        String other = driver.admin().seed("other");
        assertCaught(Kind.PLACEMENT, caller.use(other, "small", Mode.SINGLE_NODE_WRITER)::attach);
    }

    @Test
    void findsEachKindOfLeak() {
        on("n1").attach();
        caller.use(driver.admin().seed("mounted"), "n2", Mode.SINGLE_NODE_WRITER)
                .up();
        caller.controller().createVolume(create("created").build());
        caller.controller()
                .createSnapshot(CreateSnapshotRequest.newBuilder()
                        .setName("nightly")
                        .setSourceVolumeId(db)
                        .build());

        assertThat(driver.leaks()).extracting(Breach::subject).containsExactly("db", "mounted", "created", "nightly");
    }

    private static CreateVolumeRequest.Builder create(String name) {
        return CreateVolumeRequest.newBuilder()
                .setName(name)
                .addVolumeCapabilities(DirectCaller.capability(Mode.SINGLE_NODE_WRITER));
    }
}
