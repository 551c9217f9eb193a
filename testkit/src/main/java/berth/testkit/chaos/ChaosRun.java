package berth.testkit.chaos;

import berth.testkit.chaos.Tally.Group;
import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Daemon;
import berth.testkit.os.FuseMounts;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.rpc.Fault;
import berth.testkit.stack.Stack;
import berth.testkit.stack.TestCluster;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Drives real processes with random requests while they are killed, frozen and rebooted and their driver misbehaves.
 * It ends at the first violation. The seed fixes every choice, but not how the threads and processes interleave.
 */
public final class ChaosRun {
    /** How long work may make no progress before it counts as stuck. */
    static final Duration STUCK_AFTER = Duration.ofMinutes(4);

    private static final Duration RPC_TIMEOUT = Duration.ofSeconds(4);
    private static final int ACTS_PER_VOLUME = 60;
    private static final int OUTAGE_KINDS = 3;

    /** Nodes that no fence, drain or reboot has at any one time, so that tenants have somewhere to go. */
    private static final int SPARED_NODES = 2;

    /** The run lasts until it has seen this many acknowledged changes and kills, and {@code outages} each of fences, drains and reboots. */
    public record Plan(long seed, int operations, int kills, int outages, int tenants, int nodes) {}

    private final Stack stack;
    private final Plan plan;

    private final TestCluster cluster;
    private final StrictDriver driver;
    private final Referee referee;
    private final Tally tally;
    private volatile boolean running = true;

    private ChaosRun(Stack stack, Plan plan, PrintStream out) {
        this.stack = stack;
        this.plan = plan;

        cluster = stack.cluster("chaos");
        driver = stack.driver("disk", DriverFeature.usual());
        referee = new Referee(stack, driver, plan.seed(), out);
        tally = referee.tally();
    }

    /** Prints its progress and its figures, and keeps the stack's evidence if anything was violated. */
    public static Tally run(Stack stack, Plan plan, PrintStream out) {
        ChaosRun run = new ChaosRun(stack, plan, out);
        return run.referee.judge(run::drive);
    }

    private void drive() {
        String probes = "--probe-interval=1s";
        Daemon worker = cluster.startWorker(List.of(driver), probes, "--rpc-timeout=" + RPC_TIMEOUT.toSeconds() + "s");
        List<ChaosNode> nodes = IntStream.rangeClosed(1, plan.nodes())
                .mapToObj(i -> ChaosNode.of(cluster.startNode("n" + i, List.of(driver), probes)))
                .toList();
        cluster.awaitReady();
        List<Mishap> mishaps = Mishap.possible(driver.mounter(), FuseMounts.possibleIn(stack.folder()));
        var chaos = new ChaosCluster(
                cluster,
                driver,
                stack.temporal(),
                nodes.stream().map(ChaosNode::disruptions).toList(),
                new ShuffledCycle<>(referee.nextRandom(), mishaps),
                tally);
        Fault faults = driver.when(call -> call.rpc().changes())
                .inject(new RandomDriverFaults(referee.nextRandom(), RPC_TIMEOUT, tally));
        var servers = new ProcessDisruptor.Servers(stack.temporal().process(), stack.apiProcess(), worker);
        var pool = new NodePool(nodes, referee.nextRandom());
        var operator = new Operator(chaos, referee.nextRandom());
        var disruptor =
                new ProcessDisruptor(servers, pool, driver, operator, referee.nextRandom(), tally, referee::spawn);
        for (int i = 1; i <= plan.tenants(); i++) {
            String name = "t" + i;
            Random random = referee.nextRandom();
            referee.spawn(() -> runTenant(chaos, name, random));
        }
        Random upkeep = referee.nextRandom();
        referee.spawn(() -> {
            for (int generation = 1; running; generation++) {
                new Upkeeper(chaos, "upkeep-v" + generation, upkeep).run();
            }
        });
        spawnOutages(pool, operator);
        for (int kill = 1; kill <= plan.kills() && awaitOperations(kill, plan.kills()); kill++) {
            disruptor.disruptOnce();
            referee.progress(kill + " kills, " + tally.total(Group.NODE_OUTAGES) + " node outages");
        }
        awaitOperations(1, 0);
        while (referee.clean() && tally.total(Group.NODE_OUTAGES) < OUTAGE_KINDS * plan.outages()) {
            int seen = tally.total(Group.NODE_OUTAGES);
            referee.await(
                    "a node to return",
                    () -> tally.total(Group.NODE_OUTAGES) > seen || seen == OUTAGE_KINDS * plan.outages());
        }
        running = false;
        faults.lift();
        if (referee.awaitThreads("every tenant to destroy its volume")) {
            referee.requireNothingLeft(cluster.api(), nodes);
        }
    }

    /** Outages are slow, so several run at once, each on a node of its own. */
    private void spawnOutages(NodePool pool, Operator operator) {
        ShuffledCycle<Consumer<ChaosNode>> kinds =
                new ShuffledCycle<>(referee.nextRandom(), List.of(operator::fence, operator::drain, operator::reboot));
        int total = OUTAGE_KINDS * plan.outages();
        AtomicInteger begun = new AtomicInteger();
        for (int i = 0; i < Math.max(1, plan.nodes() - SPARED_NODES); i++) {
            referee.spawn(() -> {
                for (int turn = begun.incrementAndGet();
                        turn <= total && awaitOperations(turn, total);
                        turn = begun.incrementAndGet()) {
                    pool.withAny(kinds.next());
                }
            });
        }
    }

    private void runTenant(ChaosCluster chaos, String name, Random random) {
        for (int generation = 1; running; generation++) {
            Tenant tenant = new Tenant(chaos, name + "-v" + generation, random);
            tenant.createVolume();
            for (int acts = random.nextInt(2 * ACTS_PER_VOLUME); acts > 0 && running; acts--) {
                tenant.act();
            }
            tenant.destroyVolume();
        }
    }

    /** Spreads some disruptions evenly over the operations, and waits for the turn of one. */
    private boolean awaitOperations(int turn, int disruptions) {
        return referee.awaitOperations((long) plan.operations() * turn / (disruptions + 1));
    }
}
