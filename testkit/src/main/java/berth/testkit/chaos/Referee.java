package berth.testkit.chaos;

import berth.testkit.chaos.Tally.Group;
import berth.testkit.driver.StrictDriver;
import berth.testkit.stack.Await;
import berth.testkit.stack.RawRestClient;
import berth.testkit.stack.Stack;
import java.io.PrintStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** Runs a chaos run's threads, ends it at the first violation, and reports. */
final class Referee {
    private final Stack stack;
    private final StrictDriver driver;
    private final long seed;
    private final PrintStream out;
    private final Random seeds;
    private final Tally tally = new Tally();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicInteger busy = new AtomicInteger();
    private final Instant began = Instant.now();

    Referee(Stack stack, StrictDriver driver, long seed, PrintStream out) {
        this.stack = stack;
        this.driver = driver;
        this.seed = seed;
        this.out = out;
        seeds = new Random(seed);
    }

    /** Prints the run's figures, and keeps the stack's evidence if anything was violated. */
    Tally judge(Runnable run) {
        try {
            guard(run);
            driver.breaches().forEach(breach -> tally.violation(breach.toString()));
            report();
        } finally {
            threads.shutdownNow();
        }
        return tally;
    }

    Tally tally() {
        return tally;
    }

    Random nextRandom() {
        return new Random(seeds.nextLong());
    }

    void progress(String text) {
        out.printf("%4d s: %d operations, %s%n", elapsed(), tally.total(Group.OPERATIONS), text);
    }

    /** False if a violation came first. Waits longer than the tenants do, whose errors say more about what is stuck. */
    boolean await(String what, BooleanSupplier condition) {
        Await.that(what).atMost(ChaosRun.STUCK_AFTER.multipliedBy(2)).until(() -> !clean() || condition.getAsBoolean());
        return clean();
    }

    /** Waits until that many changes have been acknowledged in all. */
    boolean awaitOperations(long due) {
        while (tally.total(Group.OPERATIONS) < due) {
            int seen = tally.total(Group.OPERATIONS);
            if (!await("any request to be acknowledged", () -> tally.total(Group.OPERATIONS) > seen)) {
                return false;
            }
        }
        return clean();
    }

    boolean awaitThreads(String what) {
        return await(what, () -> busy.get() == 0);
    }

    boolean clean() {
        return tally.violations().isEmpty() && driver.breaches().isEmpty();
    }

    /** For when every volume has been destroyed. */
    void requireNothingLeft(RawRestClient api, List<ChaosNode> nodes) {
        driver.leaks().forEach(leak -> tally.violation(leak.toString()));
        for (ChaosNode node : nodes) {
            api.await(
                    "/nodes/" + node.name(),
                    "no claim to be left",
                    shown -> shown.status() == 200 && shown.list("volumes").isEmpty());
            DataCheck.requireNothingWrittenIn(node.machine().dataDir());
        }
    }

    void spawn(Runnable work) {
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

    private long elapsed() {
        return Duration.between(began, Instant.now()).toSeconds();
    }

    private void report() {
        long calls =
                driver.calls().stream().filter(call -> call.rpc().changes()).count();
        out.printf("%nSeed %d, %d s, %d CSI calls judged, %s%n", seed, elapsed(), calls, Tally.words(driver.mounter()));
        for (Group group : Group.values()) {
            if (tally.total(group) > 0) {
                out.printf("%-18s %6d  %s%n", Tally.words(group), tally.total(group), tally.of(group));
            }
        }
        out.printf("%-18s %6d%n", "violations", tally.violations().size());
        tally.violations().forEach(violation -> out.println("  " + violation));
        if (!tally.violations().isEmpty()) {
            out.println("Logs, CSI calls and Temporal's database: " + stack.keepEvidence());
        }
    }
}
