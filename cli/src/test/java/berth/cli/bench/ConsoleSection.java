package berth.cli.bench;

import berth.testkit.stack.Await;
import berth.testkit.stack.TestVolume;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

/** How soon the console's first answer comes in a large cluster, and what open consoles cost Temporal. */
final class ConsoleSection implements Section {
    private static final Duration REFRESH = Duration.ofSeconds(2);
    private static final int REFRESHES = 10;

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
            long before = lists(bench);
            Instant end = Instant.now().plus(REFRESH.multipliedBy(REFRESHES));
            BenchCluster.inParallel(
                    consoles, IntStream.range(0, consoles).boxed().toList(), console -> {
                        Await.letPass(REFRESH.multipliedBy(console).dividedBy(consoles));
                        while (Instant.now().isBefore(end)) {
                            bench.api.get("/status").expect(200);
                            Await.letPass(REFRESH);
                        }
                    });
            figures.add("lists in 20 s, consoles open: " + consoles, lists(bench) - before, "");
        }
        bench.detachAll(attached);
    }

    private static long lists(BenchCluster bench) {
        return bench.stack.temporal().counts("service_requests", "operation=\"ListWorkflowExecutions").values().stream()
                .mapToLong(count -> count)
                .sum();
    }
}
