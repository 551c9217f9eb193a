package berth.cli.bench;

import berth.testkit.stack.Await;
import berth.testkit.stack.Stack;
import java.time.Duration;
import java.util.Map;

/** What one attach and its detach cost Temporal, by its own counters, and in round trips. */
final class CostSection implements Section {
    private static final Duration ROUND_TRIP = Duration.ofMillis(80);

    @Override
    public void run(BenchCluster bench, Figures figures) {
        int cycles = bench.scaled(200);
        Map<String, Long> calls = calls(bench);
        Map<String, Long> writes = visibilityWrites(bench);
        bench.cycle(bench.probe, cycles);
        Await.letPass(Duration.ofSeconds(2)); // Temporal publishes its counters each second.
        Map<String, Long> made = since(calls, calls(bench));
        figures.add("RPCs of a cycle, with the workers' own meanwhile", sum(made) / cycles, "");
        figures.add("  of those, Describes", made.getOrDefault("DescribeWorkflowExecution", 0L) / (double) cycles, "");
        figures.add("visibility writes of a cycle", sum(since(writes, visibilityWrites(bench))) / cycles, "");

        BenchCluster distant = bench.twin(true);
        try (Stack stack = distant.stack) {
            distant.cycle(distant.probe, bench.scaled(40));
            double near =
                    distant.cycle(distant.probe, bench.scaled(21)).attach().median();
            stack.link().roundTrip(ROUND_TRIP);
            double far = distant.cycle(distant.probe, bench.scaled(21)).attach().median();
            figures.add("attach, median, with every process 80 ms from Temporal", far, "ms");
            figures.add("  round trips", (far - near) / ROUND_TRIP.toMillis(), "");
        }
    }

    private static Map<String, Long> calls(BenchCluster bench) {
        return bench.stack.temporal().counts("service_requests", "service_name=\"frontend\"");
    }

    private static Map<String, Long> visibilityWrites(BenchCluster bench) {
        return bench.stack.temporal().counts("visibility_persistence_requests", "service_name=\"history\"");
    }

    private static Map<String, Long> since(Map<String, Long> before, Map<String, Long> now) {
        if (now.isEmpty()) {
            throw new IllegalStateException("This Temporal has no such counter");
        }
        now.replaceAll((operation, count) -> count - before.getOrDefault(operation, 0L));
        return now;
    }

    private static double sum(Map<String, Long> counts) {
        return counts.values().stream().mapToLong(count -> count).sum();
    }
}
