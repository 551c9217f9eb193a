package berth.cli.bench;

import berth.activities.host.MountEntry;
import berth.activities.host.MountTable;
import berth.activities.host.WorkloadSearch;
import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Daemon;
import berth.testkit.os.Mounter;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.stack.Await;
import berth.testkit.stack.RawRestClient;
import berth.testkit.stack.TestCluster;
import berth.testkit.stack.TestVolume;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What it costs a node to check its mounts, and to look for workloads. It needs root, for real mounts. */
final class HostSection implements Section {
    /** A thread's first checks run before their code is compiled. */
    private static final Duration WARM_UP = Duration.ofSeconds(20);

    @Override
    public void run(BenchCluster bench, Figures figures) {
        StrictDriver driver = bench.stack.driver("mounts", DriverFeature.usual());
        if (driver.mounter() != Mounter.BIND_MOUNTS) {
            bench.say("skipped: this user may not mount");
            return;
        }
        TestCluster cluster = bench.stack.cluster("hosts");
        Daemon clusterWorker = cluster.startWorker(List.of(driver));
        Daemon worker = cluster.startNode(BenchCluster.NODE, List.of(driver)).worker();
        RawRestClient api = cluster.awaitReady().api().retrying();
        List<TestVolume> volumes = IntStream.range(0, bench.scaled(200))
                .mapToObj(i -> new TestVolume(api, driver, "m" + i))
                .toList();
        Duration span = Duration.ofSeconds(bench.scaled(60));

        bench.forEach("registering", volumes, TestVolume::register);
        figures.add("a node worker's CPU with no mount", percentOfACore(worker, span.dividedBy(3)), "%");
        Daemon run = bench.stack.start(
                "run",
                List.of(
                        "run",
                        "--api=" + bench.stack.api().base(),
                        "--cluster=hosts",
                        "--node=" + BenchCluster.NODE,
                        "--volume=m0",
                        "--",
                        "sleep",
                        "infinity"));
        api.await("/volumes/m0", "attachments/0/state", "attached");
        Await.letPass(WARM_UP);
        figures.add("an idle berth run with its guard", percentOfACore(run, span), "%");
        run.terminate();
        run.awaitExit(Await.LIMIT);
        bench.attachAll(volumes);
        Await.letPass(WARM_UP);
        figures.add("with %d attached volumes".formatted(volumes.size()), percentOfACore(worker, span), "%");

        Path target = volumes.get(0).awaitAttached(BenchCluster.ATTACHMENT);
        int processes = bench.scaled(500);
        figures.add(
                "a search for workloads, with %d more processes".formatted(processes), search(target, processes), "ms");
        bench.detachAll(volumes);
        List.of(worker, clusterWorker).forEach(Daemon::kill);
    }

    private static double percentOfACore(Daemon worker, Duration span) {
        ProcessHandle process = ProcessHandle.of(worker.pid()).orElseThrow();
        Supplier<Duration> used = () -> Stream.concat(Stream.of(process), process.descendants())
                .flatMap(each -> each.info().totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
        Duration before = used.get();
        Await.letPass(span);
        return 100.0 * used.get().minus(before).toMillis() / span.toMillis();
    }

    /** The processes share the worker's mount namespace, where each one's files must be read. */
    private static double search(Path target, int processes) {
        List<MountEntry> mounts = List.copyOf(MountTable.read().under(target).values());
        List<Process> started = new ArrayList<>();
        try {
            while (started.size() < processes) {
                started.add(new ProcessBuilder("sleep", "600").start());
            }
            Runnable search = () -> new WorkloadSearch(mounts, point -> false, Set.of()).inAllProcesses();
            Timings.of(20, search);
            return Timings.of(51, search).median();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            started.forEach(Process::destroyForcibly);
        }
    }
}
