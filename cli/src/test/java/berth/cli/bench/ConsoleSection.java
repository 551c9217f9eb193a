package berth.cli.bench;

import berth.testkit.stack.Await;
import berth.testkit.stack.TestVolume;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/** How soon the console's first answer comes in a large cluster, and what open consoles cost Temporal. */
final class ConsoleSection implements Section {
    private static final Duration REFRESH = Duration.ofSeconds(2);
    private static final Duration PERIOD = Duration.ofSeconds(4);

    @Override
    public void run(BenchCluster bench, Figures figures) {
        List<TestVolume> volumes = bench.volumes(bench.scaled(10_000));
        List<TestVolume> attached = volumes.subList(0, bench.scaled(500));
        bench.attachAll(attached);
        Await.letPass(BenchCluster.TASK_TIMEOUTS);

        figures.add(
                "first status of " + volumes.size() + " volumes, " + attached.size() + " attached",
                Timings.time(() -> bench.api.get("/status").expect(200)),
                "ms");
        figures.add(
                "first search",
                Timings.time(() -> bench.api.get("/search?text=v0001").expect(200)),
                "ms");
        figures.add(
                "a further search",
                Timings.time(() -> bench.api.get("/search?text=v0002").expect(200)),
                "ms");
        for (int consoles : List.of(1, 20)) {
            figures.add("lists in 20 s, consoles open: " + consoles, listsBeside(bench, consoles), "");
        }
        bench.detachAll(attached);
    }

    /** Counts from late in one of the API's periods to late in another, so that no survey is counted in part. */
    private static long listsBeside(BenchCluster bench, int consoles) {
        AtomicBoolean open = new AtomicBoolean(true);
        CompletableFuture<Void> refreshing = CompletableFuture.runAsync(() -> BenchCluster.inParallel(
                consoles, IntStream.range(0, consoles).boxed().toList(), console -> {
                    Await.letPass(REFRESH.multipliedBy(console).dividedBy(consoles));
                    while (open.get()) {
                        bench.api.get("/status").expect(200);
                        Await.letPass(REFRESH);
                    }
                }));
        Await.letPass(PERIOD.multipliedBy(2).minusMillis(System.currentTimeMillis() % PERIOD.toMillis() + 100));
        long before = lists(bench);
        Await.letPass(PERIOD.multipliedBy(5));
        long made = lists(bench) - before;
        open.set(false);
        refreshing.join();
        return made;
    }

    private static long lists(BenchCluster bench) {
        return bench.stack.temporal().counts("service_requests", "operation=\"ListWorkflowExecutions").values().stream()
                .mapToLong(count -> count)
                .sum();
    }
}
