package berth.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Daemon;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.stack.Await;
import berth.testkit.stack.RawRestClient;
import berth.testkit.stack.TestCluster;
import berth.testkit.stack.TestNode;
import berth.testkit.stack.TestVolume;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** {@code --fence-after}, and two of the cases in which it must hold back. The third is in {@link OutageScenarios}. */
abstract class AutoFenceScenarios extends Scenarios {
    static final Duration FENCE_AFTER = Duration.ofSeconds(10);
    static final String FLAG = "--fence-after=" + FENCE_AFTER.toSeconds() + "s";

    /** Longer than it takes to notice that a node is gone and to wait out the flag. */
    static final Duration LONG_ENOUGH = FENCE_AFTER.plusSeconds(22);

    @Test
    void aLoneNodeIsFencedButNotForTimeThatNobodyWatchedNorWithANodeOnlyPlugin() {
        TestCluster cluster = stack().cluster("auto");
        RawRestClient api = cluster.api().retrying();
        StrictDriver disk = stack().driver("disk", DriverFeature.usual());
        StrictDriver nfs = stack().driver("nfs", EnumSet.of(DriverFeature.STAGE));
        Daemon worker;
        TestNode lone;
        TestNode unfenceable;
        try (Stacks.Turn turn = Stacks.turnToStart()) {
            worker = cluster.startWorker(List.of(disk), Stacks.FAST_PROBES, Stacks.SHORT_CALLS, FLAG);
            lone = cluster.startNode("lone", List.of(disk), Stacks.FAST_PROBES);
            unfenceable = cluster.startNode("nfs", List.of(nfs), Stacks.FAST_PROBES);
            Stream.of("a", "b", "c").forEach(name -> cluster.startNode(name, List.of(disk)));
            cluster.awaitReady();
        }
        TestVolume db = tracked(new TestVolume(api, disk, unique("vol"))).apply();
        TestVolume share = tracked(new TestVolume(api, nfs, unique("vol"))).register();
        writeNote(db.attach("old", "lone"));
        db.beginAttach("new", "a", "'queue':true");
        share.attach("app", "nfs");

        worker.kill();
        lone.worker().freeze();
        unfenceable.worker().freeze();
        disk.admin().fenced("lone", true);
        Await.letPass(LONG_ENOUGH);
        Instant watchedFrom = Instant.now();
        worker.start();

        api.await("/nodes/lone", "state", "fenced");
        assertThat(Instant.now()).isAfter(watchedFrom.plus(FENCE_AFTER));
        assertNote(db.awaitAttached("new"));
        assertThat(api.get("/nodes/nfs").text("state")).isEqualTo("unreachable");
        assertThat(api.get(share.route("app")).text("state")).isEqualTo("attached");
        lone.worker().thaw();
        unfenceable.worker().thaw();
        api.delete("/nodes/lone/fence" + TestVolume.UNTIL_DONE).expect(200);
    }

    @Test
    void nothingIsFencedWhenMostNodesVanishAtOnce() {
        TestCluster cluster = stack().cluster("mass");
        RawRestClient api = cluster.api().retrying();
        StrictDriver disk = stack().driver("disk", DriverFeature.usual());
        List<TestNode> machines;
        try (Stacks.Turn turn = Stacks.turnToStart()) {
            cluster.startWorker(List.of(disk), Stacks.FAST_PROBES, Stacks.SHORT_CALLS, FLAG);
            machines = Stream.of("a", "b", "c")
                    .map(name -> cluster.startNode(name, List.of(disk), Stacks.FAST_PROBES))
                    .toList();
            cluster.awaitReady();
        }
        TestVolume db = tracked(new TestVolume(api, disk, unique("vol"))).apply();
        db.attach("app", "a");

        machines.subList(0, 2).forEach(machine -> machine.worker().freeze());
        Await.letPass(LONG_ENOUGH);

        assertThat(api.get("/nodes/a").text("state")).isEqualTo("unreachable");
        assertSteps(db, up("a"));

        // Once it is the only missing node it is fenced, so only the other missing nodes had prevented that.
        disk.admin().fenced("a", true);
        machines.get(1).worker().thaw();
        api.await("/nodes/a", "state", "fenced");
        machines.get(0).worker().thaw();
        api.delete("/nodes/a/fence" + TestVolume.UNTIL_DONE).expect(200);
    }
}
