package berth.cli.bench;

import berth.cli.e2e.Stacks;
import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Daemon;
import berth.testkit.os.Mounter;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.stack.RawRestClient;
import berth.testkit.stack.Stack;
import berth.testkit.stack.TemporalServer;
import berth.testkit.stack.TestCluster;
import berth.testkit.stack.TestNode;
import berth.testkit.stack.TestVolume;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * What the sections share: a stack with one cluster, a node worker process, and volumes that are registered once. The
 * driver makes symbolic links, so that its own cost is next to nothing.
 */
final class BenchCluster {
    static final String NODE = "n1";
    static final String ATTACHMENT = "app";

    /** Temporal processes each task's timeout even if the task is long done. A measurement waits for that load to end. */
    static final Duration TASK_TIMEOUTS = Duration.ofSeconds(11);

    /** Enough requests at once to keep the server busy, and too few to time any out. */
    private static final int SET_UP_THREADS = 16;

    record Cycles(Timings attach, Timings detach) {
        void add(TestVolume volume) {
            attach.take(() -> volume.attach(ATTACHMENT, NODE));
            detach.take(() -> volume.detach(ATTACHMENT));
        }
    }

    final Stack stack;
    final TestCluster cluster;
    final RawRestClient api;
    final StrictDriver disk;

    /** A second plugin, for calls that hang. */
    final StrictDriver hanging;

    final Daemon clusterWorker;
    final TestNode machine;

    /** The volume on which latency is measured. */
    final TestVolume probe;

    private final double scale;
    private final Consumer<String> progress;
    private final List<TestVolume> pool = new ArrayList<>();

    BenchCluster(Stack stack, double scale, Consumer<String> progress) {
        this.stack = stack;
        this.scale = scale;
        this.progress = progress;
        cluster = stack.cluster("bench");
        api = cluster.api();
        disk = stack.driver("disk", DriverFeature.usual(), Mounter.SYMBOLIC_LINKS);
        hanging = stack.driver("sick", DriverFeature.usual(), Mounter.SYMBOLIC_LINKS);
        clusterWorker = cluster.startWorker(List.of(disk, hanging));
        machine = cluster.startNode(NODE, List.of(disk, hanging));
        cluster.awaitReady();
        probe = new TestVolume(api, disk, "probe").register();
    }

    /** A count of the full benchmark, at this run's scale. */
    int scaled(int full) {
        return Math.max(2, (int) Math.round(full * scale));
    }

    /** A second cluster, on a Temporal of its own. The caller closes its stack. */
    BenchCluster twin(boolean distant) {
        return new BenchCluster(Stacks.start(TemporalServer.PRODUCTION_LIMITS, distant), scale, progress);
    }

    void warmUp() {
        say("warming up");
        cycle(probe, scaled(150));
    }

    void say(String message) {
        progress.accept(message);
    }

    /** The first so many of the shared volumes. A section gives them back detached. */
    List<TestVolume> volumes(int count) {
        int had = pool.size();
        IntStream.range(had, count).forEach(i -> pool.add(new TestVolume(api.retrying(), disk, "v%05d".formatted(i))));
        forEach("registering", pool.subList(had, pool.size()), TestVolume::register);
        return List.copyOf(pool.subList(0, count));
    }

    Cycles cycle(TestVolume volume, int count) {
        Cycles cycles = new Cycles(new Timings(), new Timings());
        for (int i = 0; i < count; i++) {
            cycles.add(volume);
        }
        return cycles;
    }

    void attachAll(List<TestVolume> volumes) {
        forEach("attaching", volumes, volume -> volume.attach(ATTACHMENT, NODE));
    }

    void detachAll(List<TestVolume> volumes) {
        forEach("detaching", volumes, volume -> volume.detach(ATTACHMENT));
    }

    /** Set-up work, done side by side. */
    <T> void forEach(String doing, List<T> items, Consumer<T> work) {
        AtomicInteger done = new AtomicInteger();
        inParallel(SET_UP_THREADS, items, item -> {
            work.accept(item);
            int count = done.incrementAndGet();
            if (count % 250 == 0) {
                say(doing + ": " + count + " of " + items.size());
            }
        });
    }

    static <T> void inParallel(int threads, List<T> items, Consumer<T> work) {
        ExecutorService executor = Executors.newFixedThreadPool(threads);
        try {
            items.stream()
                    .map(item -> CompletableFuture.runAsync(() -> work.accept(item), executor))
                    .toList()
                    .forEach(CompletableFuture::join);
        } finally {
            executor.shutdownNow();
        }
    }
}
