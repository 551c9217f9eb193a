package berth.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Daemon;
import berth.testkit.os.Folders;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.rpc.Fault;
import berth.testkit.rpc.Rpc;
import berth.testkit.stack.Await;
import berth.testkit.stack.RawRestClient;
import berth.testkit.stack.Stack;
import berth.testkit.stack.TestCluster;
import berth.testkit.stack.TestNode;
import berth.testkit.stack.TestVolume;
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
    private TestCluster cluster;
    private StrictDriver disk;
    private Daemon worker;
    private List<TestNode> machines;

    @BeforeAll
    void startStack() {
        try (Stacks.Turn turn = Stacks.turnToStart()) {
            stack = Stacks.start();
            cluster = stack.cluster("main");
            disk = stack.driver("disk", DriverFeature.usual());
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
    RawRestClient api() {
        return cluster.api().retrying();
    }

    @Test
    void timeWithoutTemporalEndsNoLeaseAndFencesNoNode() {
        TestVolume leased = volume(disk).apply();
        leased.attach("app", "n1", "'owner':'job'");
        TestVolume quiet = volume(disk).apply();
        quiet.attach("app", "n3");
        TestVolume underway = volume(disk).apply();
        Fault pause = disk.on(Rpc.NODE_STAGE).of(underway.id()).hold();
        underway.beginAttach("app", "n2");
        pause.awaitHits(1);
        api().put("/owners/job", "{'lease':'10s'}").expect(200);

        stack.temporal().process().kill();
        Daemon slowToReturn = machines.get(2).worker();
        slowToReturn.freeze();
        pause.lift();
        cluster.api().get(leased.route()).expectProblem(503, "unavailable");
        Await.letPass(AutoFenceScenarios.LONG_ENOUGH);
        stack.temporal().start();

        api().put("/owners/job", "{'lease':'10m'}").expect(200);
        slowToReturn.thaw();
        underway.awaitAttached("app");
        // Long enough for a fence, or a lease that kept running during the outage, to take effect.
        Await.letPass(Duration.ofSeconds(12));
        assertSteps(leased, up("n1"));
        assertSteps(quiet, up("n3"));
        assertThat(api().get("/nodes").each("state")).doesNotContain("fenced");
    }

    @Test
    void withNoClusterWorkerReadsWorkAndADetachIsKept() {
        TestVolume db = volume(disk).apply();
        db.attach("app", "n1");
        TestVolume other = volume(disk).apply();

        worker.kill();
        assertThat(api().get(db.route("app")).text("state")).isEqualTo("attached");
        db.beginDetach("app");
        cluster.api().put(other.route("app"), "{'node':'n1'}").expectProblem(503, "unavailable");
        api().delete(other.route("app") + TestVolume.NO_WAIT).expect(200, 202);
        stack.apiProcess().kill();
        stack.apiProcess().start();
        worker.start();

        db.awaitDetached("app");
        assertSteps(db, up("n1"), down("n1"));
        // The PUT that got a 503 must not take effect after its DELETE, or this one would be refused.
        other.attach("later", "n2");
        assertSteps(other, up("n2"));
    }

    @Test
    void secretsSurviveAKeyRotation() {
        TestVolume db = volume(disk).apply("'secrets':{'password':'spring'}");
        disk.admin().requirePassword(db.id(), "spring");
        db.attach("app", "n1");
        api().await(
                        "/volumes",
                        "the volume to be listed",
                        list -> list.each("id").contains(db.id()));
        String newKey = Stack.newKey() + "\n";

        useKeys(newKey + Folders.read(stack.keyFile()));
        assertThat(api().post("/secrets/reseal" + TestVolume.UNTIL_DONE)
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
