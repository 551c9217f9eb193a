package berth.cli.e2e;

import berth.testkit.os.Daemon;
import berth.testkit.stack.RawRestClient;
import berth.testkit.stack.TestNode;
import berth.testkit.stack.TestVolume;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Workflows that were terminated. Any audit would start them again, so these scenarios have their own cluster. */
abstract class LostWorkflowScenarios extends Scenarios {
    private static OwnCluster own;

    @BeforeAll
    static void startCluster() {
        own = OwnCluster.start(SharedStack.get().stack, "lost");
    }

    @Override
    RawRestClient api() {
        return own.api();
    }

    @Test
    void aClaimReachesANodeWhoseWorkflowWasTerminatedOnceItRunsAgain() {
        TestNode host = addNode();
        TestVolume db = volume(own.disk()).apply();
        host.worker().kill();
        stack().temporal().terminate("node/lost/" + host.name());

        db.beginAttach("app", host.name());
        api().await(
                        db.route(),
                        "a warning",
                        volume -> volume.at("warnings").toString().contains("node/lost/" + host.name()));
        host.worker().start();
        db.awaitAttached("app");
        api().await(
                        db.route(),
                        "the claim to arrive",
                        volume -> volume.list("warnings").isEmpty());

        // A drain reaches a volume only through its claim.
        assertDrains(host, db);
    }

    @Test
    void aNodeWhoseWorkflowIsGoneIsStillDrained() {
        TestNode host = addNode();
        TestVolume db = volume(own.disk()).apply();
        db.attach("app", host.name());

        stack().temporal().erase("node/lost/" + host.name());

        assertDrains(host, db);
    }

    @Test
    void anOwnerWhoseWorkflowIsGoneIsStillReleased() {
        TestVolume db = volume(own.disk()).apply();
        db.attach("app", "n1", "'owner':'job'");

        stack().temporal().erase("owner/lost/job");
        api().delete("/owners/job" + TestVolume.UNTIL_DONE).expect(200);

        api().get(db.route("app")).expect(404);
        assertSteps(db, up("n1"), down("n1"));
    }

    @Test
    void aRecoveredVolumeLearnsThatItsNodeWasFencedAndDeleted() {
        TestNode host = addNode();
        String route = "/nodes/" + host.name();
        TestVolume db = volume(own.disk()).apply();
        writeNote(db.attach("old", host.name()));
        stack().temporal().terminate("volume/lost/" + db.id());
        host.powerOff();
        api().put(route + "/fence" + TestVolume.NO_WAIT + "&force=true", "").expect(200, 202);
        api().await(route, "state", "fenced");
        api().delete(route + TestVolume.UNTIL_DONE).expect(200);
        api().get(route).expect(404);

        api().post(db.route() + "/recover").expect(200);

        assertNote(db.attach("new", "n1", "'queue':true"));
        assertSteps(db, up(host.name()), "ControllerUnpublishVolume " + host.name(), up("n1"));
    }

    @Test
    void aDetachThatNoWorkerHadHandledOutlivesTheTermination() {
        OwnCluster cluster = OwnCluster.start(stack(), "unread");
        Daemon worker = cluster.worker();
        TestVolume db = tracked(cluster.volume()).apply();
        db.attach("app", "n1");
        worker.kill();
        db.beginDetach("app");
        stack().temporal().terminate("volume/unread/" + db.id());

        worker.start();
        db.api().post(db.route() + "/recover").expect(200);

        db.awaitDetached("app");
        assertSteps(db, up("n1"), down("n1"));
    }

    private TestNode addNode() {
        try (Stacks.Turn turn = Stacks.turnToStart()) {
            return own.cluster()
                    .startNode(unique("host"), List.of(own.disk()), Stacks.FAST_PROBES)
                    .awaitReady();
        }
    }

    private void assertDrains(TestNode host, TestVolume db) {
        api().put("/nodes/" + host.name() + "/drain" + TestVolume.UNTIL_DONE, "")
                .expect(200);
        api().get(db.route("app")).expect(404);
        assertSteps(db, up(host.name()), down(host.name()));
    }
}
