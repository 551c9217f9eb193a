package berth.cli.bench;

import berth.csi.v1.VolumeCapability.AccessMode.Mode;
import berth.testkit.driver.DirectCaller;
import berth.testkit.driver.Feature;
import berth.testkit.driver.Mounter;
import berth.testkit.driver.StrictDriver;
import berth.testkit.stack.Volume;
import java.util.List;
import java.util.function.Consumer;

/** Latency and throughput through REST, beside the floor: the same CSI calls sent straight to the driver. */
final class LatencySection implements Section {
    @Override
    public void run(Rig rig, Figures figures) {
        int count = rig.scaled(100);
        List<Volume> volumes = rig.volumes(rig.scaled(32));
        int rounds = rig.scaled(8);

        report(figures, "REST", rig.cycle(rig.probe, count));
        throughput(figures, "REST", volumes, rounds, volume -> {
            volume.attach(Rig.ATTACHMENT, Rig.NODE);
            volume.detach(Rig.ATTACHMENT);
        });

        StrictDriver twin = rig.stack.driver("floor", Feature.usual(), Mounter.SYMBOLIC_LINKS);
        try (DirectCaller caller = new DirectCaller(twin, rig.stack.folder().resolve("floor"))) {
            List<DirectCaller.Use> uses = volumes.stream()
                    .map(volume -> caller.use(twin.backstage().seed(volume.id()), Rig.NODE, Mode.SINGLE_NODE_WRITER))
                    .toList();
            cycle(uses.get(0), count);
            report(figures, "direct CSI calls", cycle(uses.get(0), count));
            throughput(figures, "direct CSI calls", uses, rounds, use -> cycle(use, 1));
        }
    }

    private static Rig.Cycles cycle(DirectCaller.Use use, int count) {
        Rig.Cycles cycles = new Rig.Cycles(new Samples(), new Samples());
        for (int i = 0; i < count; i++) {
            cycles.attach().take(use::up);
            cycles.detach().take(use::down);
        }
        return cycles;
    }

    private static void report(Figures figures, String way, Rig.Cycles cycles) {
        figures.add("attach, median, " + way, cycles.attach().median(), "ms");
        figures.add("attach, 95th percentile, " + way, cycles.attach().percentile(95), "ms");
        figures.add("detach, median, " + way, cycles.detach().median(), "ms");
        figures.add("detach, 95th percentile, " + way, cycles.detach().percentile(95), "ms");
    }

    private static <T> void throughput(Figures figures, String way, List<T> clients, int rounds, Consumer<T> cycle) {
        double millis = Samples.time(() -> Rig.inParallel(clients.size(), clients, client -> {
            for (int i = 0; i < rounds; i++) {
                cycle.accept(client);
            }
        }));
        String name = "attaches and detaches, %d at once, %s".formatted(clients.size(), way);
        figures.add(name, 2000.0 * rounds * clients.size() / millis, "/s");
    }
}
