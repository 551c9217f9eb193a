package berth.testkit.chaos;

import berth.testkit.driver.StrictDriver;
import berth.testkit.stack.RawRestClient;
import berth.testkit.stack.TemporalServer;
import berth.testkit.stack.TestCluster;
import java.util.List;

/** What all tenants of a run share. */
record ChaosCluster(
        TestCluster cluster,
        StrictDriver driver,
        TemporalServer temporal,
        List<NodeDisruptions> nodes,
        ShuffledCycle<Mishap> mishaps,
        Tally tally) {
    RawRestClient api() {
        return cluster.api();
    }

    /** {@code kind} is the first part of the workflow's ID. */
    void terminate(String kind, String name) {
        temporal.terminate(kind + "/" + cluster.name() + "/" + name);
        tally.count(Tally.Group.TERMINATIONS, kind);
    }
}
