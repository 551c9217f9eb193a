package berth.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testkit.driver.Fault;
import berth.testkit.driver.Feature;
import berth.testkit.driver.Rpc;
import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Daemon;
import berth.testkit.os.Folders;
import berth.testkit.stack.Cluster;
import berth.testkit.stack.Machine;
import berth.testkit.stack.Patience;
import berth.testkit.stack.Rest;
import berth.testkit.stack.Stack;
import berth.testkit.stack.Volume;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Temporal, the API or the cluster worker goes away. The scenarios take turns on a stack of their own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@ResourceLock("second stack")
abstract class OutageScenarios extends Scenarios {
    private Stack stack;
    private Cluster cluster;
    private StrictDriver disk;
    private Daemon worker;
    private List<Machine> machines;

    @BeforeAll
    void startStack() {
        synchronized (Stacks.STARTING) {
            stack = Stacks.start();
            cluster = stack.cluster("main");
            disk = stack.driver("disk", Feature.usual());
            worker =
                    cluster.startWorker(List.of(disk), Stacks.FAST_PROBES, Stacks.SHORT_CALLS, AutoFenceScenarios.FLAG);
            machines = Stream.of("n1", "n2", "n3")
                    .map(name -> cluster.startNode(name, List.of(disk), Stacks.FAST_PROBES))
                    .toList();
            keepingEvidence(stack, cluster::awaitReady);
        }
    }

    @AfterAll
    void stopStack() {
        stack.close();
    }

    @Override
    Stack stack() {
        return stack;
    }

    @Override
    Rest api() {
        return cluster.api().insisting();
    }

    @Test
    void timeWithoutTemporalEndsNoLeaseAndFencesNoNode() {
        Volume leased = volume(disk).apply();
        leased.attach("app", "n1", "'owner':'job'");
        Volume quiet = volume(disk).apply();
        quiet.attach("app", "n3");
        Volume underway = volume(disk).apply();
        Fault pause = disk.on(Rpc.NODE_STAGE).of(underway.id()).hold();
        underway.beginAttach("app", "n2");
        pause.awaitHits(1);
        api().put("/owners/job", "{'lease':'10s'}").expect(200);

        stack.temporal().process().kill();
        Daemon slowToReturn = machines.get(2).worker();
        slowToReturn.freeze();
        pause.lift();
        cluster.api().get(leased.route()).expectProblem(503, "unavailable");
        Patience.letPass(AutoFenceScenarios.LONG_ENOUGH);
        stack.temporal().start();

        api().put("/owners/job", "{'lease':'10m'}").expect(200);
        slowToReturn.thaw();
        underway.awaitAttached("app");
        // By now a grace that ran on regardless, or a fence, would have shown.
        Patience.letPass(Duration.ofSeconds(12));
        assertSteps(leased, up("n1"));
        assertSteps(quiet, up("n3"));
        assertThat(api().get("/nodes").each("state")).doesNotContain("fenced");
    }

    @Test
    void withNoClusterWorkerReadsWorkAndADetachIsKept() {
        Volume db = volume(disk).apply();
        db.attach("app", "n1");
        Volume other = volume(disk).apply();

        worker.kill();
        assertThat(api().get(db.route("app")).text("state")).isEqualTo("attached");
        db.beginDetach("app");
        cluster.api().put(other.route("app"), "{'node':'n1'}").expectProblem(503, "unavailable");
        api().delete(other.route("app") + Volume.NO_WAIT).expect(200, 202);
        stack.apiProcess().kill();
        stack.apiProcess().start();
        worker.start();

        db.awaitDetached("app");
        assertSteps(db, up("n1"), down("n1"));
        // The PUT that got a 503 must not come alive after its DELETE, or this one would be refused.
        other.attach("later", "n2");
        assertSteps(other, up("n2"));
    }

    @Test
    void secretsSurviveAKeyRotation() {
        Volume db = volume(disk).apply("'secrets':{'password':'spring'}");
        disk.backstage().requirePassword(db.id(), "spring");
        db.attach("app", "n1");
        api().await(
                        "/volumes",
                        "the volume to be listed",
                        list -> list.each("id").contains(db.id()));
        String newKey = Stack.newKey() + "\n";

        useKeys(newKey + Folders.read(stack.keyFile()));
        assertThat(api().post("/secrets/reseal" + Volume.UNTIL_DONE)
                        .expect(200)
                        .at("resealed")
                        .asInt())
                .isOne();
        useKeys(newKey);

        db.detach("app");
        db.attach("app", "n1");
        assertSteps(db, up("n1"), down("n1"), up("n1"));
    }

    private void useKeys(String keys) {
        Folders.write(stack.keyFile(), keys);
        for (Daemon process :
                List.of(stack.apiProcess(), worker, machines.get(0).worker())) {
            process.kill();
            process.start();
        }
        stack.awaitApi();
    }
}
