package berth.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Folders;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.rpc.Rpc;
import berth.testkit.stack.Await;
import berth.testkit.stack.RawResponse;
import berth.testkit.stack.RawRestClient;
import berth.testkit.stack.Stack;
import berth.testkit.stack.TestCluster;
import berth.testkit.stack.TestNode;
import berth.testkit.stack.TestVolume;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A cluster with two cluster workers and a fence command. */
abstract class ClusterWorkerScenarios extends Scenarios {
    private static final String FENCE_SCRIPT = """
            echo "$BERTH_CLUSTER $BERTH_NODE" >"$1/asked"
            test -e "$1/switch works" || { echo no answer from the switch; exit 3; }
            """;

    private static TestCluster cluster;
    /** Both workers reach its controller, which takes one call at a time. */
    private static StrictDriver serial;
    /** Only one worker reaches its controller. */
    private static StrictDriver half;

    private static TestNode doomed;
    private static Path power;

    @BeforeAll
    static void startCluster() {
        Stack stack = SharedStack.get().stack;
        cluster = stack.cluster("pair");
        serial = stack.driver("serial", DriverFeature.usual());
        half = stack.driver("half", DriverFeature.usual());
        power = Folders.create(stack.folder().resolve("power switch"));
        String fence =
                "--fence-command=sh '%s' '%s'".formatted(Folders.write(power.resolve("off"), FENCE_SCRIPT), power);
        String deadSocket = "--controller=half=unix://" + stack.folder().resolve("dead.sock");
        String oneAtATime = "--serial-controller=serial";
        try (Stacks.Turn turn = Stacks.turnToStart()) {
            cluster.startWorker(List.of(serial, half), Stacks.FAST_PROBES, Stacks.SHORT_CALLS, oneAtATime, fence);
            cluster.startWorker(List.of(serial), Stacks.FAST_PROBES, Stacks.SHORT_CALLS, oneAtATime, fence, deadSocket);
            doomed = cluster.startNode("doomed", List.of(half), Stacks.FAST_PROBES);
            cluster.awaitReady();
        }
        Await.that("both workers to call the controller").until(() -> serial.callers() >= 2);
    }

    @Override
    RawRestClient api() {
        return cluster.api().retrying();
    }

    @Test
    void callsGoToTheWorkerWhoseControllerIsHealthy() {
        for (int i = 0; i < 6; i++) {
            TestVolume db = volume(half).apply();
            api().get("/plugins/half/capacity").expect(200);
            db.destroy();
            assertSteps(db, "DeleteVolume");
        }

        assertThat(api().get("/plugins/half").at("controller/healthy").asBoolean())
                .isTrue();
    }

    @Test
    void aSerialControllerGetsOneCallAtATimeFromBothWorkers() {
        AtomicInteger running = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        serial.on(Rpc.CREATE).inject((call, work) -> {
            most.accumulateAndGet(running.incrementAndGet(), Math::max);
            Await.letPass(Duration.ofMillis(400));
            work.run();
            running.decrementAndGet();
        });
        List<TestVolume> volumes =
                Stream.generate(() -> volume(serial)).limit(10).toList();

        volumes.forEach(db -> db.put(TestVolume.NO_WAIT).expect(200, 202));
        volumes.forEach(db -> api().await(db.route(), "state", "ready"));

        assertThat(most).hasValue(1);
    }

    @Test
    void aFenceReleasesNothingUntilTheFenceCommandSucceeds() {
        TestVolume db = volume(half).apply();
        db.attach("app", "doomed");
        doomed.worker().kill();

        api().put("/nodes/doomed/fence" + TestVolume.NO_WAIT + "&force=true", "")
                .expect(202);
        RawResponse failing = api().await(
                        "/nodes/doomed",
                        "the command's last words",
                        node -> node.text("reason").contains("no answer from the switch"));
        assertThat(failing.text("reason")).contains("exited with 3");
        assertSteps(db, up("doomed"));

        doomed.powerOff();
        Folders.touch(power.resolve("switch works"));
        db.awaitDetached("app");
        assertThat(power.resolve("asked")).hasContent("pair doomed");
        assertSteps(db, up("doomed"), "ControllerUnpublishVolume doomed");
    }
}
