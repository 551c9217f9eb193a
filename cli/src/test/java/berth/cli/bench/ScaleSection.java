package berth.cli.bench;

import berth.testkit.os.Commands;
import berth.testkit.os.Daemon;
import berth.testkit.stack.Patience;
import berth.testkit.stack.Volume;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Latency and memory as the cluster grows. One volume in ten is attached, ten to a node. */
final class ScaleSection implements Section {
    private static final String PANEL = "Volumes in the cluster";

    private record Point(int volumes, Control.Pair attach, Control.Pair list, double heap) {}

    @Override
    public void run(Rig rig, Figures figures) {
        List<Point> points = new ArrayList<>();
        try (Control control = new Control(rig);
                Fleet fleet = new Fleet(rig)) {
            int attached = 0;
            for (int full : List.of(1000, 5000, 10_000)) {
                List<Volume> volumes = rig.volumes(rig.scaled(full));
                List<Integer> due =
                        IntStream.range(attached, volumes.size() / 10).boxed().toList();
                attached += due.size();
                List<String> nodes = fleet.growTo((attached + 9) / 10);
                rig.forEach("attaching", due, i -> volumes.get(i).attach(Rig.ATTACHMENT, nodes.get(i / 10)));
                Patience.letPass(Rig.TASK_TIMEOUTS);
                points.add(measure(rig, control, figures, volumes.size()));
            }
        }
        Point half = points.get(points.size() - 2);
        Point last = points.get(points.size() - 1);
        String againstControl = against(last.volumes(), rig.scaled(100));
        figures.add("attach" + againstControl, last.attach().ratio(), "x", 1.5);
        figures.add("list page" + againstControl, last.list().ratio(), "x", 1.5);
        figures.add("live heap" + against(last.volumes(), half.volumes()), last.heap() / half.heap(), "x", 1.2);
    }

    private static Point measure(Rig rig, Control control, Figures figures, int volumes) {
        int page = rig.scaled(100);
        Point point = new Point(
                volumes,
                control.cycle(rig.probe, rig.scaled(60)).attach(),
                control.list(page, rig.scaled(30)),
                liveHeapBytes(rig.clusterWorker) / 1e6);
        String with = ", " + Figures.number(volumes) + " volumes";
        figures.add("attach, median" + with, point.attach());
        figures.add("list page of " + page + ", median" + with, point.list());
        figures.add("cluster worker's live heap" + with, point.heap(), "MB");
        figures.add("cluster worker's resident memory" + with, rig.clusterWorker.residentBytes() / 1e6, "MB");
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
        String histogram = Commands.run(jcmd, String.valueOf(jvm.pid()), "GC.class_histogram")
                .strip();
        return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
    }
}
