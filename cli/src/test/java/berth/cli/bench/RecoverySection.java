package berth.cli.bench;

import static org.assertj.core.api.Assertions.assertThat;

import berth.activities.node.LedgerWrites;
import berth.testkit.os.Daemon;
import berth.testkit.os.Folders;
import berth.testkit.stack.Await;
import berth.testkit.stack.TestVolume;
import java.time.Duration;
import java.util.List;

/** A backup, the loss of Temporal's database, and the way back. No other section can follow it. */
final class RecoverySection implements Section {
    private static final Duration LONGEST_COMMAND = Duration.ofMinutes(30);

    @Override
    public void run(BenchCluster bench, Figures figures) {
        List<TestVolume> volumes = bench.volumes(bench.scaled(10_000));
        List<TestVolume> held = volumes.subList(volumes.size() - bench.scaled(200), volumes.size());
        bench.attachAll(held);
        Await.letPass(BenchCluster.TASK_TIMEOUTS);
        try (LedgerWrites ledger =
                new LedgerWrites(Folders.create(bench.stack.folder().resolve("scratch")), bench.machine.dataDir())) {
            Timings writes = Timings.of(bench.scaled(1000), ledger::writeOne);
            figures.add("an attach's write to the ledger, median", writes.median(), "ms");
            figures.add("  95th percentile", writes.percentile(95), "ms");
        }
        String size = Figures.number(volumes.size()) + " volumes";
        figures.add("backup of " + size, seconds(() -> berth(bench, "backup")), "s");

        bench.stack.temporal().loseDatabase();
        figures.add(
                "from an empty Temporal to the adoption of %d attachments".formatted(held.size()),
                seconds(() -> awaitAdoption(bench, held)),
                "s");
        figures.add("restore of " + size, seconds(() -> berth(bench, "restore")), "s");

        bench.api.retrying().delete("/freeze").expect(200);
        bench.forEach(
                "checking", volumes, volume -> volume.api().get(volume.route()).expect(200));
        bench.detachAll(held);
    }

    private static void awaitAdoption(BenchCluster bench, List<TestVolume> held) {
        held.forEach(volume -> volume.awaitAttached(BenchCluster.ATTACHMENT));
    }

    private static double seconds(Runnable work) {
        return Timings.time(work) / 1000;
    }

    private static void berth(BenchCluster bench, String command) {
        Daemon client = bench.stack.startProgram(
                command,
                List.of(
                        "env",
                        "BERTH_JAVA_OPTS=-Xmx32m",
                        bench.stack.launcher().toString(),
                        command,
                        bench.stack.folder() + "/backup.jsonl",
                        "--api=" + bench.stack.api().base(),
                        "--cluster=" + bench.cluster.name()));
        assertThat(client.awaitExit(LONGEST_COMMAND)).as(client.output()).isZero();
    }
}
