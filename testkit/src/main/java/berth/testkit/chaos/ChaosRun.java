package berth.testkit.chaos;

import berth.testkit.chaos.Tally.Group;
import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Daemon;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.rpc.Fault;
import berth.testkit.stack.Await;
import berth.testkit.stack.Stack;
import berth.testkit.stack.TestCluster;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Drives real processes with random requests while they are killed, frozen and rebooted and their driver misbehaves.
 * It ends at the first violation. The seed fixes every choice, but not how the threads and processes interleave.
 */
public final class ChaosRun {
    /** How long work may make no progress before it counts as stuck. */
    static final Duration STUCK_AFTER = Await.LIMIT.multipliedBy(2);

    private static final Duration RPC_TIMEOUT = Duration.ofSeconds(4);
    private static final int ACTS_PER_VOLUME = 60;

    /** The run lasts until it has seen at least this many acknowledged changes and kills. */
    public record Plan(long seed, int operations, int kills, int tenants) {}

    private final Stack stack;
    private final Plan plan;
    private final PrintStream out;
    private final Random seeds;
    private final TestCluster cluster;
    private final StrictDriver driver;
    private final Tally tally = new Tally();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicInteger busy = new AtomicInteger();
    private final Instant began = Instant.now();
    private volatile boolean running = true;

    private ChaosRun(Stack stack, Plan plan, PrintStream out) {
        this.stack = stack;
        this.plan = plan;
        this.out = out;
        seeds = new Random(plan.seed());
        cluster = stack.cluster("chaos");
        driver = stack.driver("disk", DriverFeature.usual());
    }

    /** Prints its progress and its figures, and keeps the stack's evidence if anything was violated. */
    public static Tally run(Stack stack, Plan plan, PrintStream out) {
        ChaosRun run = new ChaosRun(stack, plan, out);
        try {
            run.guard(run::drive);
            run.driver.breaches().forEach(breach -> run.tally.violation(breach.toString()));
            run.report();
        } finally {
            run.threads.shutdownNow();
        }
        return run.tally;
    }

    private void drive() {
        String probes = "--probe-interval=1s";
        Daemon worker = cluster.startWorker(List.of(driver), probes, "--rpc-timeout=" + RPC_TIMEOUT.toSeconds() + "s");
        List<ChaosNode> nodes = Stream.of("n1", "n2", "n3")
                .map(name -> ChaosNode.of(cluster.startNode(name, List.of(driver), probes)))
                .toList();
        List<NodeDisruptions> nodeDisruptions =
                nodes.stream().map(ChaosNode::disruptions).toList();
        cluster.awaitReady();
        Fault faults = driver.when(call -> call.rpc().changes())
                .inject(new RandomDriverFaults(nextRandom(), RPC_TIMEOUT, tally));
        var servers = new ProcessDisruptor.Servers(stack.temporal().process(), stack.apiProcess(), worker);
        var operator = new Operator(cluster.api(), driver, tally);
        var disruptor = new ProcessDisruptor(servers, nodes, driver, operator, nextRandom(), tally, this::spawn);
        for (int i = 1; i <= plan.tenants(); i++) {
            String name = "t" + i;
            Random random = nextRandom();
            spawn(() -> runTenant(name, nodeDisruptions, random));
        }
        for (int kill = 1; kill <= plan.kills() && awaitOperations(kill); kill++) {
            disruptor.disruptOnce();
            out.printf("%4d s: %d operations, %d kills%n", elapsed(), tally.total(Group.OPERATIONS), kill);
        }
        awaitOperations(plan.kills() + 1);
        running = false;
        faults.lift();
        if (await("every tenant to destroy its volume", () -> busy.get() == 0)) {
            driver.leaks().forEach(leak -> tally.violation(leak.toString()));
            nodeDisruptions.forEach(this::requireNoClaims);
        }
    }

    private void runTenant(String name, List<NodeDisruptions> nodeDisruptions, Random random) {
        for (int generation = 1; running; generation++) {
            Tenant tenant = new Tenant(cluster.api(), driver, name + "-v" + generation, nodeDisruptions, random, tally);
            tenant.createVolume();
            for (int acts = random.nextInt(2 * ACTS_PER_VOLUME); acts > 0 && running; acts--) {
                tenant.act();
            }
            tenant.destroyVolume();
        }
    }

    private void requireNoClaims(NodeDisruptions disruptions) {
        cluster.api()
                .await(
                        "/nodes/" + disruptions.name(),
                        "no claim to be left",
                        node -> node.status() == 200 && node.list("volumes").isEmpty());
    }

    /** Spreads the kills evenly over the operations. */
    private boolean awaitOperations(int share) {
        long due = (long) plan.operations() * share / (plan.kills() + 1);
        while (tally.total(Group.OPERATIONS) < due) {
            int seen = tally.total(Group.OPERATIONS);
            if (!await("any request to be acknowledged", () -> tally.total(Group.OPERATIONS) > seen)) {
                return false;
            }
        }
        return clean();
    }

    /** False if a violation came first. Waits longer than the tenants do, whose errors say more about what is stuck. */
    private boolean await(String what, BooleanSupplier condition) {
        Await.that(what).atMost(STUCK_AFTER.multipliedBy(2)).until(() -> !clean() || condition.getAsBoolean());
        return clean();
    }

    private boolean clean() {
        return tally.violations().isEmpty() && driver.breaches().isEmpty();
    }

    private void spawn(Runnable work) {
        busy.incrementAndGet();
        threads.execute(() -> {
            guard(work);
            busy.decrementAndGet();
        });
    }

    private void guard(Runnable work) {
        try {
            work.run();
        } catch (AssertionError | RuntimeException e) {
            if (!threads.isShutdown()) {
                tally.violation(Instant.now() + " " + e);
            }
        }
    }

    private Random nextRandom() {
        return new Random(seeds.nextLong());
    }

    private long elapsed() {
        return Duration.between(began, Instant.now()).toSeconds();
    }

    private void report() {
        long calls =
                driver.calls().stream().filter(call -> call.rpc().changes()).count();
        out.printf(
                "%nSeed %d, %d s, %d CSI calls judged, %s%n", plan.seed(), elapsed(), calls, words(driver.mounter()));
        for (Group group : Group.values()) {
            out.printf("%-18s %6d  %s%n", words(group), tally.total(group), tally.of(group));
        }
        out.printf("%-18s %6d%n", "violations", tally.violations().size());
        tally.violations().forEach(violation -> out.println("  " + violation));
        if (!tally.violations().isEmpty()) {
            out.println("Logs, CSI calls and Temporal's database: " + stack.keepEvidence());
        }
    }

    private static String words(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
