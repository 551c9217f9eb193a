package berth.cli.bench;

import berth.cli.e2e.Stacks;
import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Daemon;
import berth.testkit.os.Programs;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.rpc.FaultEffect;
import berth.testkit.rpc.ReceivedCall;
import berth.testkit.rpc.Rpc;
import berth.testkit.stack.Await;
import berth.testkit.stack.RawRestClient;
import berth.testkit.stack.Stack;
import berth.testkit.stack.TemporalServer;
import berth.testkit.stack.TestCluster;
import berth.testkit.stack.TestVolume;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * berth and Nomad, one after the other, each with a driver that makes bind mounts. A time runs from the request to the
 * end of the driver's last call. It needs root, busybox and nomad.
 */
final class NomadSection implements Section {
    private static final String NODE = BenchCluster.NODE;

    /** Its attach and detach return once the request is accepted. */
    private record Contender(
            StrictDriver driver,
            Daemon agent,
            Consumer<String> register,
            BiConsumer<String, String> attach,
            BiConsumer<String, String> awaitInUse,
            BiConsumer<String, String> detach) {}

    @Override
    public void run(BenchCluster bench, Figures figures) {
        if (!Programs.succeeds("nomad", "version")
                || !Files.exists(Path.of("/bin/busybox"))
                || !Programs.succeeds("unshare", "--mount", "true")) {
            bench.say("skipped: it needs root, busybox and nomad");
            return;
        }
        Map<String, Double> ours = berth(bench);
        Map<String, Double> theirs = nomad(bench);
        ours.forEach((name, value) -> {
            String unit = name.contains("memory") ? "MB" : "ms";
            figures.add(name + ", berth", value, unit);
            figures.add("  Nomad", theirs.get(name), unit);
            figures.add("  ratio", value / theirs.get(name), "x");
        });
    }

    private static Map<String, Double> berth(BenchCluster bench) {
        try (Stack stack = Stacks.start(TemporalServer.PRODUCTION_LIMITS, false)) {
            StrictDriver driver = stack.driver("disk", DriverFeature.usual());
            TestCluster cluster = stack.cluster("race");
            cluster.startWorker(List.of(driver));
            Daemon worker = cluster.startNode(NODE, List.of(driver)).worker();
            RawRestClient api = cluster.awaitReady().api();
            Function<String, TestVolume> volume = id -> new TestVolume(api, driver, id);
            return measure(
                    bench,
                    new Contender(
                            driver,
                            worker,
                            id -> volume.apply(id).register(),
                            (id, name) -> volume.apply(id)
                                    .putAttachment(name, NODE, TestVolume.NO_WAIT, "'queue':true")
                                    .expect(200, 202),
                            (id, name) -> volume.apply(id).awaitAttached(name),
                            (id, name) -> api.delete(volume.apply(id).route(name) + TestVolume.NO_WAIT)
                                    .expect(200, 202)));
        }
    }

    private static Map<String, Double> nomad(BenchCluster bench) {
        try (Stack stack = Stacks.start()) {
            // Only its folder and its care for processes and mounts are wanted.
            List.of(stack.apiProcess(), stack.temporal().process()).forEach(Daemon::kill);
            StrictDriver driver = stack.driver("disk", DriverFeature.usual());
            try (NomadAgent nomad = new NomadAgent(stack, driver)) {
                return measure(
                        bench,
                        new Contender(
                                driver,
                                nomad.process,
                                nomad::register,
                                nomad::attach,
                                nomad::awaitRunning,
                                nomad::detach));
            }
        }
    }

    private static Map<String, Double> measure(BenchCluster bench, Contender contender) {
        Timings attach = new Timings();
        Timings detach = new Timings();
        Timings handOver = new Timings();
        contender.register.accept("db");
        // A JVM is slow until its code is compiled, so both sides do some work first.
        List<String> warm =
                IntStream.range(0, bench.scaled(32)).mapToObj(i -> "warm" + i).toList();
        warm.forEach(contender.register);
        for (String name : List.of("a", "b", "c")) {
            until(
                    contender,
                    Rpc.NODE_PUBLISH,
                    warm.size(),
                    () -> warm.forEach(id -> contender.attach.accept(id, name)));
            warm.forEach(id -> contender.awaitInUse.accept(id, name));
            until(
                    contender,
                    Rpc.CONTROLLER_UNPUBLISH,
                    warm.size(),
                    () -> warm.forEach(id -> contender.detach.accept(id, name)));
        }
        for (int i = 0; i < bench.scaled(21); i++) {
            String name = "a" + i;
            attach.add(until(contender, Rpc.NODE_PUBLISH, 1, () -> contender.attach.accept("db", name)));
            contender.awaitInUse.accept("db", name);
            detach.add(until(contender, Rpc.CONTROLLER_UNPUBLISH, 1, () -> contender.detach.accept("db", name)));
        }
        contender.attach.accept("db", "h0");
        for (int i = 0; i < bench.scaled(9); i++) {
            String holder = "h" + i;
            String next = "h" + (i + 1);
            contender.awaitInUse.accept("db", holder);
            handOver.add(until(contender, Rpc.NODE_PUBLISH, 1, () -> {
                contender.detach.accept("db", holder);
                contender.attach.accept("db", next);
            }));
        }
        Map<String, Double> figures = new LinkedHashMap<>();
        figures.put("attach, median", attach.median());
        figures.put("detach, median", detach.median());
        figures.put("hand-over, median", handOver.median());
        figures.put("32 attaches at once", atOnce(contender, "quick", bench.scaled(32)));
        contender.driver.on(Rpc.CONTROLLER_PUBLISH).inject(FaultEffect.delay(Duration.ofMillis(500)));
        figures.put("32 attaches, controller takes 500 ms", atOnce(contender, "slow", bench.scaled(32)));
        figures.put("resident memory on the node", contender.agent.residentBytes() / 1e6);
        return figures;
    }

    private static double atOnce(Contender contender, String stem, int count) {
        List<String> ids = IntStream.range(0, count).mapToObj(i -> stem + i).toList();
        ids.forEach(contender.register);
        double millis = until(
                contender,
                Rpc.NODE_PUBLISH,
                count,
                () -> BenchCluster.inParallel(count, ids, id -> contender.attach.accept(id, "a")));
        ids.forEach(id -> contender.awaitInUse.accept(id, "a"));
        return millis;
    }

    /** The milliseconds from the request until so many more calls of that kind have succeeded. */
    private static double until(Contender contender, Rpc last, int count, Runnable request) {
        Instant began = Instant.now();
        request.run();
        List<Instant> ends = Await.that(count + " of " + last)
                .until(
                        () -> contender.driver.calls().stream()
                                .filter(call -> call.rpc() == last
                                        && call.succeeded()
                                        && call.arrivedAt().isAfter(began))
                                .map(ReceivedCall::endedAt)
                                .sorted()
                                .toList(),
                        found -> found.size() >= count);
        return Duration.between(began, ends.get(count - 1)).toNanos() / 1e6;
    }
}
