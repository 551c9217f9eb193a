package berth.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testkit.stack.Await;
import berth.testkit.stack.RawRestClient;
import berth.testkit.stack.TestVolume;
import berth.testkit.stack.UnansweredPut;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A request whose client hung up never takes effect after a later one. */
abstract class HangUpScenarios extends Scenarios {
    /** Longer than a request stays valid, so that no copy of it can still land. */
    private static final Duration LONG_ENOUGH = Duration.ofSeconds(13);

    @Test
    void aPutDoesNotOutliveItsDeleteThroughEitherApiProcess() {
        OwnCluster own = OwnCluster.start(stack(), "impatient");
        RawRestClient secondApi =
                stack().startApi("second-api").cluster("impatient").retrying();
        List<TestVolume> unattached = new ArrayList<>();
        List<TestVolume> unmade = new ArrayList<>();
        List<RawRestClient> deleters = List.of(own.api(), secondApi);
        for (RawRestClient deleter : deleters) {
            unattached.add(
                    tracked(new TestVolume(deleter, own.disk(), unique("vol"))).apply());
            unmade.add(tracked(new TestVolume(deleter, own.disk(), unique("vol"))));
        }

        // With no worker to answer them, the PUTs are still waiting when their DELETEs come.
        own.worker().freeze();
        unattached.forEach(db -> hangUpAndDelete(own, db, db.route("app"), "{'node':'n1'}", ""));
        unmade.forEach(db -> hangUpAndDelete(own, db, db.route(), db.body(), "&destroy=true"));
        own.worker().thaw();
        Await.letPass(LONG_ENOUGH);

        unattached.forEach(db -> db.awaitDetached("app"));
        for (TestVolume db : unmade) {
            own.api().awaitGone(db.route());
            assertThat(own.disk().admin().exists(db.id())).isFalse();
        }
    }

    private static void hangUpAndDelete(OwnCluster own, TestVolume volume, String route, String body, String query) {
        try (UnansweredPut put = UnansweredPut.send(own.api(), route + TestVolume.UNTIL_DONE, body)) {
            assertThat(put.wasRead()).isTrue();
            // berth orders a request from when it has the whole body, and a round trip gives it the time.
            own.api().get("/nodes/n1").expect(200);
        }
        volume.api().delete(route + TestVolume.NO_WAIT + query).expect(200, 202);
    }
}
