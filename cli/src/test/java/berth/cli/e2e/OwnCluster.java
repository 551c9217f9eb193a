package berth.cli.e2e;

import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Daemon;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.stack.RawRestClient;
import berth.testkit.stack.Stack;
import berth.testkit.stack.TestCluster;
import berth.testkit.stack.TestNode;
import berth.testkit.stack.TestVolume;
import java.util.List;

/** A further cluster on a stack, for scenarios that stop its worker or that must not meet another's audit. */
record OwnCluster(TestCluster cluster, StrictDriver disk, Daemon worker, TestNode node) {
    /** It has the plugin {@code disk} and the node {@code n1}. */
    static OwnCluster start(Stack stack, String name) {
        TestCluster cluster = stack.cluster(name);
        StrictDriver disk = stack.driver("disk", DriverFeature.usual());
        try (Stacks.Turn turn = Stacks.turnToStart()) {
            Daemon worker = cluster.startWorker(List.of(disk), Stacks.FAST_PROBES, Stacks.SHORT_CALLS);
            TestNode node = cluster.startNode("n1", List.of(disk), Stacks.FAST_PROBES);
            cluster.awaitReady();
            return new OwnCluster(cluster, disk, worker, node);
        }
    }

    RawRestClient api() {
        return cluster.api().retrying();
    }

    /** A volume that does not exist yet. */
    TestVolume volume() {
        return new TestVolume(api(), disk, Scenarios.unique("vol"));
    }
}
