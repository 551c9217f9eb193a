package berth.cli.bench;

import berth.io.SecretKeys;
import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.temporal.TemporalConnection;
import berth.temporal.TemporalSettings;
import berth.testkit.os.Folders;
import berth.worker.NodeWorker;
import berth.worker.WorkerRuntime;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/** Node workers in this JVM, on one connection: a hundred processes would measure the machine and not berth. */
final class InProcessNodes implements AutoCloseable {
    private static final Duration PROBE_INTERVAL = Duration.ofSeconds(10);

    private final BenchCluster bench;
    private final TemporalConnection connection;
    private final List<WorkerRuntime> workers = new CopyOnWriteArrayList<>();

    InProcessNodes(BenchCluster bench) {
        this.bench = bench;
        connection = TemporalConnection.open(
                new TemporalSettings(bench.stack.temporal().address(), "default", null, null));
    }

    /** Returns the names of all its nodes, once they are ready. */
    List<String> growTo(int size) {
        List<String> names =
                IntStream.range(0, size).mapToObj("f%03d"::formatted).toList();
        List<String> added = names.subList(workers.size(), size);
        bench.say("starting " + added.size() + " nodes");
        bench.forEach("starting nodes", added, this::start);
        return names;
    }

    private void start(String name) {
        Path folder = Folders.create(bench.stack.folder().resolve(name));
        NodeWorker.Settings settings = new NodeWorker.Settings(
                new ClusterId(bench.cluster.name()),
                new NodeId(name),
                folder.resolve("data"),
                Map.of(new PluginName(bench.disk.name()), bench.disk.node(name).path()),
                Set.of(),
                null,
                Folders.write(folder.resolve("boot-id"), UUID.randomUUID() + "\n"),
                PROBE_INTERVAL,
                null,
                SecretKeys.none(),
                Duration.ofMinutes(1));
        workers.add(NodeWorker.start(settings, connection, new CompositeMeterRegistry()));
        bench.api.await("/nodes/" + name, "plugins/0/healthy", "true");
    }

    @Override
    public void close() {
        BenchCluster.inParallel(Math.max(1, workers.size()), workers, WorkerRuntime::close);
        connection.close();
    }
}
