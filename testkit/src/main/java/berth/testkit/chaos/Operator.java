package berth.testkit.chaos;

import berth.testkit.chaos.Tally.Group;
import berth.testkit.os.MountPoints;
import berth.testkit.stack.Await;
import berth.testkit.stack.RawResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;

/** Drains, fences and reboots machines, and gives them back, while everything else goes on around it. */
final class Operator {
    /** About what a worker takes to start and to rule out a clone. A node that is hit sooner never gets to work. */
    private static final Duration BOOT = Duration.ofSeconds(9);

    private static final String WAIT = "?wait=10s";

    private final ChaosCluster chaos;
    private final Tally tally;
    private final ShuffledCycle<Boolean> dropsDisks;

    Operator(ChaosCluster chaos, Random random) {
        this.chaos = chaos;
        this.tally = chaos.tally();
        this.dropsDisks = new ShuffledCycle<>(random, List.of(true, false));
    }

    void drain(ChaosNode node) {
        drain(node, () -> {});
    }

    void drain(ChaosNode node, Runnable meanwhile) {
        String route = "/nodes/" + node.name() + "/drain" + WAIT;
        node.disruptions().beginEviction();
        finish("PUT", route);
        List<Path> mounts = MountPoints.under(node.machine().dataDir());
        if (!mounts.isEmpty()) {
            throw new AssertionError("Node " + node.name() + " is drained, and still has " + mounts);
        }
        meanwhile.run();
        finish("DELETE", route);
        node.disruptions().endEviction();
        tally.count(Group.NODE_OUTAGES, "drain");
    }

    void fence(ChaosNode node) {
        fence(node, () -> {});
    }

    /** Kills the worker and leaves its mounts, so that it has to remove them when it returns. */
    void fence(ChaosNode node, Runnable meanwhile) {
        String route = "/nodes/" + node.name() + "/fence" + WAIT;
        node.disruptions().beginEviction();
        node.machine().worker().kill();
        chaos.driver().admin().fenced(node.name(), true);
        finish("PUT", route);
        meanwhile.run();
        node.machine().worker().start();
        finish("DELETE", route);
        chaos.driver().admin().fenced(node.name(), false);
        node.disruptions().endEviction();
        tally.count(Group.NODE_OUTAGES, "fence");
    }

    /** Lifts a fence or a drain that older records have brought back, and that nothing on the host has contradicted. */
    void reopen(ChaosNode node) {
        finish("DELETE", "/nodes/" + node.name() + "/fence" + WAIT);
        finish("DELETE", "/nodes/" + node.name() + "/drain" + WAIT);
    }

    void reboot(ChaosNode node) {
        boolean dropDisks = dropsDisks.next();
        node.machine().worker().requireAlive();
        node.powerOff(dropDisks);
        node.machine().powerOn();
        Await.letPass(BOOT);
        tally.count(Group.NODE_OUTAGES, dropDisks ? "reboot that drops disks" : "reboot");
    }

    /** Any order starts the workflow again, unless an audit has done so. */
    void terminateWorkflow(ChaosNode node, Duration time) {
        chaos.terminate("node", node.name());
        Await.letPass(time);
        finish("DELETE", "/nodes/" + node.name() + "/drain" + WAIT);
    }

    void audit() {
        RawResponse answer = chaos.api().retrying().post("/gc").expect(200, 202);
        if (answer.status() == 200) {
            tally.count(Group.OTHER_DISRUPTIONS, "audit");
        }
    }

    private void finish(String method, String route) {
        Instant giveUp = Instant.now().plus(ChaosRun.STUCK_AFTER);
        RawResponse answer = chaos.api().send(method, route, "");
        // The last report of a worker that was just killed can arrive late, and call a fence off.
        while (answer.undecided()
                || answer.status() == 202
                || answer.text("code").equals("node-alive")) {
            TenantRequests.pauseOrGiveUp(giveUp, answer::toString);
            answer = chaos.api().send(method, route, "");
        }
        answer.expect(200);
    }
}
