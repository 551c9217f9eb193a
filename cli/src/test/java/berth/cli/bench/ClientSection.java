package berth.cli.bench;

import berth.testkit.os.Daemon;
import berth.testkit.os.Folders;
import berth.testkit.os.Programs;
import java.nio.file.Path;
import java.util.List;

/** What a client command costs from launch to exit, and what it loads. */
final class ClientSection implements Section {
    private static final List<String> SERVER_PACKAGES =
            List.of("io.temporal.", "io.grpc.", "io.dropwizard.", "org.eclipse.jetty.", "berth.api.", "berth.worker.");

    @Override
    public void run(BenchCluster bench, Figures figures) {
        int volumes = bench.volumes(bench.scaled(100)).size();
        List<String> command = List.of(
                bench.stack.launcher().toString(),
                "volume",
                "list",
                "--api=" + bench.stack.api().base(),
                "--cluster=" + bench.cluster.name());
        Timings runs = Timings.of(bench.scaled(9), () -> Programs.run(Daemon.isolated(command)));
        figures.add("berth volume list, " + volumes + " volumes, median", runs.median(), "ms");

        Path log = bench.stack.folder().resolve("classes.txt");
        ProcessBuilder traced = Daemon.isolated(command);
        traced.environment().put("BERTH_JAVA_OPTS", "-Xlog:class+load:file=" + log + ":none");
        Programs.run(traced);
        List<String> classes = Folders.read(log).lines().toList();
        long ofServers = classes.stream()
                .filter(line -> SERVER_PACKAGES.stream().anyMatch(line::startsWith))
                .count();
        figures.add("classes loaded", classes.size(), "");
        figures.add("server classes among them", ofServers, "");
    }
}
