package berth.testkit.chaos;

import berth.testkit.chaos.Tally.Group;
import berth.testkit.driver.Fault;
import berth.testkit.driver.Feature;
import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Daemon;
import berth.testkit.stack.Cluster;
import berth.testkit.stack.Patience;
import berth.testkit.stack.Stack;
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
    static final Duration STUCK_AFTER = Patience.LIMIT.multipliedBy(2);

    private static final Duration RPC_TIMEOUT = Duration.ofSeconds(4);
    private static final int ACTS_PER_VOLUME = 60;

    /** The run lasts until it has seen at least this many acknowledged changes and kills. */
    public record Plan(long seed, int operations, int kills, int tenants) {}

    private final Stack stack;
    private final Plan plan;
    private final PrintStream out;
    private final Random seeds;
    private final Cluster cluster;
    private final StrictDriver driver;
    private final Tally tally = new Tally();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicInteger busy = new AtomicInteger();
    private final Instant began = Instant.now();
    private volatile boolean storming = true;

    private ChaosRun(Stack stack, Plan plan, PrintStream out) {
        this.stack = stack;
        this.plan = plan;
        this.out = out;
        seeds = new Random(plan.seed());
        cluster = stack.cluster("chaos");
        driver = stack.driver("disk", Feature.usual());
    }

    /** Prints its progress and its figures, and keeps the stack's evidence if anything was violated. */
    public static Tally run(Stack stack, Plan plan, PrintStream out) {
        ChaosRun run = new ChaosRun(stack, plan, out);
        try {
            run.guard(run::storm);
            run.driver.breaches().forEach(breach -> run.tally.violation(breach.toString()));
            run.report();
        } finally {
            run.threads.shutdownNow();
        }
        return run.tally;
    }

    private void storm() {
        String probes = "--probe-interval=1s";
        Daemon worker = cluster.startWorker(List.of(driver), probes, "--rpc-timeout=" + RPC_TIMEOUT.toSeconds() + "s");
        List<Victim> victims = Stream.of("n1", "n2", "n3")
                .map(name -> Victim.of(cluster.startNode(name, List.of(driver), probes)))
                .toList();
        List<Site> sites = victims.stream().map(Victim::site).toList();
        cluster.awaitReady();
        Fault weather =
                driver.when(call -> call.rpc().changes()).inject(new DriverWeather(nextRandom(), RPC_TIMEOUT, tally));
        var centre = new Saboteur.Centre(stack.temporal().process(), stack.apiProcess(), worker);
        var operator = new Operator(cluster.api(), driver, tally);
        var saboteur = new Saboteur(centre, victims, driver, operator, nextRandom(), tally, this::spawn);
        for (int i = 1; i <= plan.tenants(); i++) {
            String name = "t" + i;
            Random random = nextRandom();
            spawn(() -> occupy(name, sites, random));
        }
        for (int kill = 1; kill <= plan.kills() && awaitOperations(kill); kill++) {
            saboteur.strike();
            out.printf("%4d s: %d operations, %d kills%n", elapsed(), tally.total(Group.OPERATIONS), kill);
        }
        awaitOperations(plan.kills() + 1);
        storming = false;
        weather.lift();
        if (await("every tenant to move out", () -> busy.get() == 0)) {
            driver.leaks().forEach(leak -> tally.violation(leak.toString()));
            sites.forEach(this::requireNoClaims);
        }
    }

    private void occupy(String name, List<Site> sites, Random random) {
        for (int generation = 1; storming; generation++) {
            Tenant tenant = new Tenant(cluster.api(), driver, name + "-v" + generation, sites, random, tally);
            tenant.moveIn();
            for (int acts = random.nextInt(2 * ACTS_PER_VOLUME); acts > 0 && storming; acts--) {
                tenant.act();
            }
            tenant.moveOut();
        }
    }

    private void requireNoClaims(Site site) {
        cluster.api()
                .await(
                        "/nodes/" + site.name(),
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

    /** False if something was violated first. It outwaits the tenants, who can say more about what is stuck. */
    private boolean await(String what, BooleanSupplier condition) {
        Patience.await(what).atMost(STUCK_AFTER.multipliedBy(2)).until(() -> !clean() || condition.getAsBoolean());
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
