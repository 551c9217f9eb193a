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
final class Fleet implements AutoCloseable {
    private static final Duration PROBE_INTERVAL = Duration.ofSeconds(10);

    private final Rig rig;
    private final TemporalConnection connection;
    private final List<WorkerRuntime> workers = new CopyOnWriteArrayList<>();

    Fleet(Rig rig) {
        this.rig = rig;
        connection = TemporalConnection.open(
                new TemporalSettings(rig.stack.temporal().address(), "default", null, null));
    }

    /** Returns the names of all its nodes, once they are ready. */
    List<String> growTo(int size) {
        List<String> names =
                IntStream.range(0, size).mapToObj("f%03d"::formatted).toList();
        List<String> added = names.subList(workers.size(), size);
        rig.say("starting " + added.size() + " nodes");
        rig.forEach("starting nodes", added, this::start);
        return names;
    }

    private void start(String name) {
        Path folder = Folders.create(rig.stack.folder().resolve(name));
        NodeWorker.Settings settings = new NodeWorker.Settings(
                new ClusterId(rig.cluster.name()),
                new NodeId(name),
                folder.resolve("data"),
                Map.of(new PluginName(rig.disk.name()), rig.disk.node(name).path()),
                Set.of(),
                Folders.write(folder.resolve("boot-id"), UUID.randomUUID() + "\n"),
                PROBE_INTERVAL,
                null,
                SecretKeys.none());
        workers.add(NodeWorker.start(settings, connection, new CompositeMeterRegistry()));
        rig.api.await("/nodes/" + name, "plugins/0/healthy", "true");
    }

    @Override
    public void close() {
        Rig.inParallel(Math.max(1, workers.size()), workers, WorkerRuntime::close);
        connection.close();
    }
}
