package berth.cli.bench;

import berth.testkit.os.Daemon;
import berth.testkit.os.Programs;
import berth.testkit.stack.Await;
import berth.testkit.stack.TestVolume;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Latency and memory as the cluster grows. One volume in ten is attached, ten to a node. */
final class ScaleSection implements Section {
    private static final String PANEL = "Volumes in the cluster";

    private record Point(int volumes, ControlCluster.Pair attach, ControlCluster.Pair list, double heap) {}

    @Override
    public void run(BenchCluster bench, Figures figures) {
        List<Point> points = new ArrayList<>();
        try (ControlCluster control = new ControlCluster(bench);
                InProcessNodes inProcess = new InProcessNodes(bench)) {
            int attached = 0;
            for (int full : List.of(1000, 5000, 10_000)) {
                List<TestVolume> volumes = bench.volumes(bench.scaled(full));
                List<Integer> due =
                        IntStream.range(attached, volumes.size() / 10).boxed().toList();
                attached += due.size();
                List<String> nodes = inProcess.growTo((attached + 9) / 10);
                bench.forEach("attaching", due, i -> volumes.get(i).attach(BenchCluster.ATTACHMENT, nodes.get(i / 10)));
                Await.letPass(BenchCluster.TASK_TIMEOUTS);
                points.add(measure(bench, control, figures, volumes.size()));
            }
            bench.detachAll(bench.volumes(attached));
        }
        Point half = points.get(points.size() - 2);
        Point last = points.get(points.size() - 1);
        String againstControl = against(last.volumes(), bench.scaled(100));
        figures.add("attach" + againstControl, last.attach().ratio(), "x");
        figures.add("list page" + againstControl, last.list().ratio(), "x");
        figures.add("live heap" + against(last.volumes(), half.volumes()), last.heap() / half.heap(), "x");
    }

    private static Point measure(BenchCluster bench, ControlCluster control, Figures figures, int volumes) {
        int page = bench.scaled(100);
        Point point = new Point(
                volumes,
                control.cycle(bench.probe, bench.scaled(60)).attach(),
                control.list(page, bench.scaled(30)),
                liveHeapBytes(bench.clusterWorker) / 1e6);
        String with = ", " + Figures.number(volumes) + " volumes";
        figures.add("attach, median" + with, point.attach());
        figures.add("list page of " + page + ", median" + with, point.list());
        figures.add("cluster worker's live heap" + with, point.heap(), "MB");
        figures.add("cluster worker's resident memory" + with, bench.clusterWorker.residentBytes() / 1e6, "MB");
        figures.plot(PANEL, "attach", volumes, point.attach());
        figures.plot(PANEL, "list page", volumes, point.list());
        return point;
    }

    private static String against(int volumes, int fewer) {
        return ", %s volumes against %s".formatted(Figures.number(volumes), Figures.number(fewer));
    }

    /** A histogram collects garbage first, and ends with a line such as {@code Total 512340 31245112}. */
    private static long liveHeapBytes(Daemon jvm) {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        String histogram = Programs.run(jcmd, String.valueOf(jvm.pid()), "GC.class_histogram")
                .strip();
        return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
    }
}
