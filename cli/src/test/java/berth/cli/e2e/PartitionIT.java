package berth.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import berth.testkit.driver.Feature;
import berth.testkit.driver.StrictDriver;
import berth.testkit.os.RemoteNetwork;
import berth.testkit.stack.Cluster;
import berth.testkit.stack.Machine;
import berth.testkit.stack.Rest;
import berth.testkit.stack.Stack;
import berth.testkit.stack.Volume;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Two hosts in network namespaces of their own, and a cable that is pulled. */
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
        StrictDriver disk = stack.driver("disk", Feature.usual());
        Cluster cluster = stack.cluster("main");
        cluster.startWorker(List.of(disk), Stacks.FAST_PROBES, Stacks.SHORT_CALLS);
        Machine cutOff = cluster.startNode("east", List.of(disk), east.wrapper(), east.address());
        cluster.startNode("west", List.of(disk), west.wrapper(), west.address());
        Rest api = cluster.awaitReady().api().insisting();
        Volume db = new Volume(api, disk, "db").apply();
        Path old = db.attach("old", "east");
        Scenarios.writeNote(old);

        east.unplug();
        db.beginAttach("new", "west", "'queue':true");
        disk.backstage().fenced("east", true);
        api.put("/nodes/east/fence" + Volume.UNTIL_DONE, "").expect(200);

        Scenarios.assertNote(db.awaitAttached("new"));
        Scenarios.assertNote(old);

        east.plugIn();
        api.delete("/nodes/east/fence" + Volume.UNTIL_DONE).expect(200);
        disk.backstage().fenced("east", false);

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
