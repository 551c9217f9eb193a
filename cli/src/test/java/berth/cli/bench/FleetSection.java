package berth.cli.bench;

import berth.testkit.stack.TestVolume;
import java.util.List;
import java.util.stream.IntStream;

/** Whether hundreds of nodes all get their work through one frontend. */
final class FleetSection implements Section {
    @Override
    public void run(BenchCluster bench, Figures figures) {
        List<TestVolume> volumes = bench.volumes(bench.scaled(300));
        try (InProcessNodes fleet = new InProcessNodes(bench)) {
            List<String> nodes = fleet.growTo(volumes.size());
            List<Integer> all = IntStream.range(0, nodes.size()).boxed().toList();
            double millis = Timings.time(() ->
                    bench.forEach("attaching", all, i -> volumes.get(i).attach(BenchCluster.ATTACHMENT, nodes.get(i))));
            figures.add("an attach on each of " + nodes.size() + " nodes", millis / 1000, "s");
            figures.add(
                    "  nodes that are not ready",
                    bench.api.get("/nodes?limit=1000").expect(200).each("state").stream()
                            .filter(state -> !state.equals("ready"))
                            .count(),
                    "");
            figures.add(
                    "  polls that Temporal refused",
                    bench
                            .stack
                            .temporal()
                            .counts("service_errors_resource_exhausted", "operation=\"Poll")
                            .values()
                            .stream()
                            .mapToLong(count -> count)
                            .sum(),
                    "");
            bench.detachAll(volumes);
        }
    }
}
