package berth.cli.bench;

import berth.csi.v1.VolumeCapability.AccessMode.Mode;
import berth.testkit.driver.DirectCaller;
import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Mounter;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.stack.TestVolume;
import java.util.List;
import java.util.function.Consumer;

/** Latency and throughput through REST, beside the baseline: the same CSI calls sent straight to the driver. */
final class LatencySection implements Section {
    @Override
    public void run(BenchCluster bench, Figures figures) {
        int count = bench.scaled(100);
        List<TestVolume> volumes = bench.volumes(bench.scaled(32));
        int rounds = bench.scaled(8);

        report(figures, "REST", bench.cycle(bench.probe, count));
        throughput(figures, "REST", volumes, rounds, volume -> {
            volume.attach(BenchCluster.ATTACHMENT, BenchCluster.NODE);
            volume.detach(BenchCluster.ATTACHMENT);
        });

        StrictDriver twin = bench.stack.driver("floor", DriverFeature.usual(), Mounter.SYMBOLIC_LINKS);
        try (DirectCaller caller = new DirectCaller(twin, bench.stack.folder().resolve("floor"))) {
            List<DirectCaller.Use> uses = volumes.stream()
                    .map(volume ->
                            caller.use(twin.admin().seed(volume.id()), BenchCluster.NODE, Mode.SINGLE_NODE_WRITER))
                    .toList();
            cycle(uses.get(0), count);
            report(figures, "direct CSI calls", cycle(uses.get(0), count));
            throughput(figures, "direct CSI calls", uses, rounds, use -> cycle(use, 1));
        }
    }

    private static BenchCluster.Cycles cycle(DirectCaller.Use use, int count) {
        BenchCluster.Cycles cycles = new BenchCluster.Cycles(new Timings(), new Timings());
        for (int i = 0; i < count; i++) {
            cycles.attach().take(use::up);
            cycles.detach().take(use::down);
        }
        return cycles;
    }

    private static void report(Figures figures, String way, BenchCluster.Cycles cycles) {
        figures.add("attach, median, " + way, cycles.attach().median(), "ms");
        figures.add("attach, 95th percentile, " + way, cycles.attach().percentile(95), "ms");
        figures.add("detach, median, " + way, cycles.detach().median(), "ms");
        figures.add("detach, 95th percentile, " + way, cycles.detach().percentile(95), "ms");
    }

    private static <T> void throughput(Figures figures, String way, List<T> clients, int rounds, Consumer<T> cycle) {
        double millis = Timings.time(() -> BenchCluster.inParallel(clients.size(), clients, client -> {
            for (int i = 0; i < rounds; i++) {
                cycle.accept(client);
            }
        }));
        String name = "attaches and detaches, %d at once, %s".formatted(clients.size(), way);
        figures.add(name, 2000.0 * rounds * clients.size() / millis, "/s");
    }
}
