package berth.cli.bench;

import berth.testkit.os.Commands;
import berth.testkit.os.Daemon;
import berth.testkit.stack.Volume;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Latency and memory as the cluster grows. One volume in ten is attached, ten to a node. */
final class ScaleSection implements Section {
    private static final String PANEL = "Volumes in the cluster";

    private record Point(int volumes, double attach, double list, double heap) {}

    private final List<Point> points = new ArrayList<>();

    /** The few volumes that are attached here are given back, because other sections come in between. */
    @Override
    public void begin(Rig rig, Figures figures) {
        List<Volume> volumes = rig.volumes(rig.scaled(100));
        List<Volume> attached = volumes.subList(0, volumes.size() / 10);
        rig.attachAll(attached);
        measure(rig, figures, volumes.size());
        rig.detachAll(attached);
    }

    @Override
    public void run(Rig rig, Figures figures) {
        try (Fleet fleet = new Fleet(rig)) {
            int attached = 0;
            for (int full : List.of(1000, 5000, 10_000)) {
                List<Volume> volumes = rig.volumes(rig.scaled(full));
                List<Integer> due =
                        IntStream.range(attached, volumes.size() / 10).boxed().toList();
                attached += due.size();
                List<String> nodes = fleet.growTo((attached + 9) / 10);
                rig.forEach("attaching", due, i -> volumes.get(i).attach(Rig.ATTACHMENT, nodes.get(i / 10)));
                measure(rig, figures, volumes.size());
            }
        }
        Point first = points.get(0);
        Point half = points.get(points.size() - 2);
        Point last = points.get(points.size() - 1);
        figures.add("attach" + against(last, first), last.attach() / first.attach(), "x", 1.5);
        figures.add("list page" + against(last, first), last.list() / first.list(), "x", 1.5);
        figures.add("live heap" + against(last, half), last.heap() / half.heap(), "x", 1.2);
    }

    private void measure(Rig rig, Figures figures, int volumes) {
        int page = rig.scaled(100);
        rig.api.await(
                "/volumes?limit=" + page,
                "a full page",
                list -> list.list("items").size() == page);
        Runnable list = () -> rig.api.get("/volumes?limit=" + page).expect(200);
        Point point = new Point(
                volumes,
                rig.cycle(rig.probe, rig.scaled(60)).attach().median(),
                Samples.of(rig.scaled(30), list).median(),
                liveHeapBytes(rig.clusterWorker) / 1e6);
        points.add(point);
        String with = ", " + Figures.number(volumes) + " volumes";
        figures.add("attach, median" + with, point.attach(), "ms");
        figures.add("list page of " + page + ", median" + with, point.list(), "ms");
        figures.add("cluster worker's live heap" + with, point.heap(), "MB");
        figures.add("cluster worker's resident memory" + with, rig.clusterWorker.residentBytes() / 1e6, "MB");
        figures.plot(PANEL, "attach", volumes, point.attach());
        figures.plot(PANEL, "list page", volumes, point.list());
    }

    private static String against(Point one, Point other) {
        return ", %s volumes against %s".formatted(Figures.number(one.volumes()), Figures.number(other.volumes()));
    }

    /** A histogram collects garbage first, and ends with a line such as {@code Total 512340 31245112}. */
    private static long liveHeapBytes(Daemon jvm) {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        String histogram = Commands.run(jcmd, String.valueOf(jvm.pid()), "GC.class_histogram")
                .strip();
        return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
    }
}
