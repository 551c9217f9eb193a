package berth.testkit.chaos;

import berth.testkit.chaos.Tally.Group;
import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Daemon;
import berth.testkit.os.Folders;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.rpc.FaultEffect;
import berth.testkit.stack.RawResponse;
import berth.testkit.stack.RawRestClient;
import berth.testkit.stack.Stack;
import berth.testkit.stack.TestCluster;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;

/**
 * Puts Temporal back to earlier copies of its database, by the steps of {@code docs/recovery.md}, while tenants go on.
 * The copy is taken at any moment, and a node is drained, fenced or rebooted around it.
 */
public final class RestoreRun {
    private static final Duration RPC_TIMEOUT = Duration.ofSeconds(4);
    private static final String PROBES = "--probe-interval=1s";
    private static final String CALLS = "--rpc-timeout=" + RPC_TIMEOUT.toSeconds() + "s";
    private static final int OPERATIONS_PER_TENANT = 2;

    /** What happens to one node, and when the copy is taken. */
    private enum Outage {
        NONE,
        DRAIN_SINCE,
        FENCE_SINCE,
        REBOOT_SINCE,
        COPY_WHILE_DRAINED,
        COPY_WHILE_FENCED,
        NODE_DOWN_AT_RESTORE,
        OLDER_COPY
    }

    public record Plan(long seed, int restores, int tenants, int nodes) {}

    private final Stack stack;
    private final Plan plan;
    private final TestCluster cluster;
    private final RawRestClient api;
    private final StrictDriver driver;
    private final Referee referee;
    private final List<ChaosNode> nodes = new ArrayList<>();
    private final Deque<Path> copies = new ArrayDeque<>();
    private volatile boolean running = true;

    private RestoreRun(Stack stack, Plan plan, PrintStream out) {
        this.stack = stack;
        this.plan = plan;
        cluster = stack.cluster("chaos");
        api = cluster.api().retrying();
        driver = stack.driver("disk", DriverFeature.usual());
        driver.admin().callerMayForgetDeletes();
        referee = new Referee(stack, driver, plan.seed(), out);
    }

    public static Tally run(Stack stack, Plan plan, PrintStream out) {
        RestoreRun run = new RestoreRun(stack, plan, out);
        return run.referee.judge(run::drive);
    }

    private void drive() {
        Daemon worker = cluster.startWorker(List.of(driver), PROBES, CALLS);
        for (int i = 1; i <= plan.nodes(); i++) {
            nodes.add(ChaosNode.of(cluster.startNode("n" + i, List.of(driver), PROBES)));
        }
        cluster.awaitReady();
        Random random = referee.nextRandom();
        // Slow calls are in flight when a copy is taken.
        driver.when(call -> call.rpc().changes())
                .inject((call, work) -> FaultEffect.delay(Duration.ofMillis(random.nextInt(300)))
                        .apply(call, work));
        ChaosCluster chaos = new ChaosCluster(
                cluster,
                driver,
                stack.temporal(),
                nodes.stream().map(ChaosNode::disruptions).toList(),
                new ShuffledCycle<>(random, List.of()),
                referee.tally());
        for (int i = 1; i <= plan.tenants(); i++) {
            RestoreTenant tenant = new RestoreTenant(chaos, "t" + i, referee.nextRandom());
            referee.spawn(() -> tenant.run(() -> running));
        }
        Operator operator = new Operator(chaos, referee.nextRandom());
        ShuffledCycle<Outage> outages = new ShuffledCycle<>(referee.nextRandom(), List.of(Outage.values()));
        for (int turn = 1; turn <= plan.restores() && letTenantsWork(); turn++) {
            Outage outage = outages.next();
            ChaosNode node = nodes.get(random.nextInt(nodes.size()));
            ageRecords(outage, node, operator);
            worker = restore(outage, node, worker);
            nodes.forEach(operator::reopen);
            referee.tally().count(Group.RESTORES, Tally.words(outage));
            referee.progress(turn + " restores, the last with " + Tally.words(outage));
        }
        running = false;
        if (referee.awaitThreads("every tenant to destroy its volumes")) {
            referee.requireNothingLeft(api, nodes);
        }
    }

    private void ageRecords(Outage outage, ChaosNode node, Operator operator) {
        Runnable copy = () -> copies.push(stack.temporal().copyDatabase());
        switch (outage) {
            case COPY_WHILE_DRAINED -> operator.drain(node, copy);
            case COPY_WHILE_FENCED -> operator.fence(node, copy);
            default -> copy.run();
        }
        switch (outage) {
            case DRAIN_SINCE -> operator.drain(node);
            case FENCE_SINCE -> operator.fence(node);
            case REBOOT_SINCE -> operator.reboot(node);
            default -> {}
        }
        letTenantsWork();
        while (copies.size() > 2) {
            Folders.delete(copies.removeLast());
        }
    }

    /** Returns the new cluster worker, once the cluster has thawed. */
    private Daemon restore(Outage outage, ChaosNode node, Daemon worker) {
        worker.retire();
        if (outage == Outage.NODE_DOWN_AT_RESTORE) {
            node.machine().worker().kill();
        }
        stack.temporal().restoreDatabase(outage == Outage.OLDER_COPY ? copies.getLast() : copies.getFirst());
        Instant restoredAt = Instant.now();
        Daemon next = cluster.startWorker(List.of(driver), PROBES, CALLS, "--after-restore");
        api.await("", "the freeze", shown -> isAfter(shown.text("frozenAt"), restoredAt));
        if (outage == Outage.NODE_DOWN_AT_RESTORE) {
            api.await(
                    "",
                    "only " + node.name() + " to be awaited",
                    shown -> shown.text("reason").split("has yet to report", -1).length == 2
                            && shown.text("reason").contains("Node " + node.name() + " has"));
            node.machine().worker().start();
        }
        RawResponse thawed = api.await("", "the thaw", shown -> {
            nodes.forEach(each -> each.machine().worker().requireAlive());
            return !referee.clean() || shown.text("state").equals("ready");
        });
        if (!thawed.list("conflicts").isEmpty()) {
            throw new AssertionError("Two hosts hold one volume: " + thawed);
        }
        for (JsonNode entry : api.get("/recovery").expect(200).list("entries")) {
            if (entry.path("kind").asText().equals("unsettled")) {
                throw new AssertionError("Left unknown: " + entry);
            }
            referee.tally().count(Group.CHECKS, entry.path("kind").asText() + " by a host's report");
        }
        return next;
    }

    private static boolean isAfter(String time, Instant other) {
        return !time.isEmpty() && Instant.parse(time).isAfter(other);
    }

    private boolean letTenantsWork() {
        return referee.awaitOperations(
                referee.tally().total(Group.OPERATIONS) + (long) OPERATIONS_PER_TENANT * plan.tenants());
    }
}
