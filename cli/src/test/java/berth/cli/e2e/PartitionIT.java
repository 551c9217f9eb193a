package berth.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import berth.testkit.driver.StrictDriver;
import berth.testkit.os.RemoteNetwork;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.stack.RawRestClient;
import berth.testkit.stack.Stack;
import berth.testkit.stack.TestCluster;
import berth.testkit.stack.TestNode;
import berth.testkit.stack.TestVolume;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Two hosts in network namespaces of their own, one of which loses its link. */
class PartitionIT {
    @Test
    void aNodeCutOffIsFencedItsVolumeMovesAndItIsCleanedUpOnItsReturn() {
        assumeTrue(
                RemoteNetwork.available() || ("true".equals(System.getenv("CI")) && isRoot()),
                "network namespaces need root, ip and nsenter");
        try (Stack stack = Stacks.start();
                RemoteNetwork east = new RemoteNetwork(stack.temporal().port());
                RemoteNetwork west = new RemoteNetwork(stack.temporal().port())) {
            Scenarios.keepingEvidence(stack, () -> partition(stack, east, west));
        }
    }

    private static boolean isRoot() {
        return System.getProperty("user.name").equals("root");
    }

    private static void partition(Stack stack, RemoteNetwork east, RemoteNetwork west) {
        StrictDriver disk = stack.driver("disk", DriverFeature.usual());
        TestCluster cluster = stack.cluster("main");
        cluster.startWorker(List.of(disk), Stacks.FAST_PROBES, Stacks.SHORT_CALLS);
        TestNode cutOff = cluster.startNode("east", List.of(disk), east.wrapper(), east.address());
        cluster.startNode("west", List.of(disk), west.wrapper(), west.address());
        RawRestClient api = cluster.awaitReady().api().retrying();
        TestVolume db = new TestVolume(api, disk, "db").apply();
        Path old = db.attach("old", "east");
        Scenarios.writeNote(old);

        east.unplug();
        db.beginAttach("new", "west", "'queue':true");
        disk.admin().fenced("east", true);
        api.put("/nodes/east/fence" + TestVolume.UNTIL_DONE, "").expect(200);

        Scenarios.assertNote(db.awaitAttached("new"));
        Scenarios.assertNote(old);

        east.plugIn();
        api.delete("/nodes/east/fence" + TestVolume.UNTIL_DONE).expect(200);
        disk.admin().fenced("east", false);

        assertThat(old).doesNotExist();
        assertThat(cutOff.worker().alive()).isTrue();
        Scenarios.assertSteps(
                db,
                Scenarios.up("east"),
                "ControllerUnpublishVolume east",
                Scenarios.up("west"),
                Scenarios.down("east").subList(0, 2));
        db.detach("new");
        Scenarios.assertNote(db.attach("back", "east"));
        db.detach("back");
        db.destroy();
        assertThat(disk.breaches()).isEmpty();
        assertThat(disk.leaks()).isEmpty();
    }
}
