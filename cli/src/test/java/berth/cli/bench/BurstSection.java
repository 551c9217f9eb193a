package berth.cli.bench;

import berth.testkit.stack.Await;
import berth.testkit.stack.RawResponse;
import berth.testkit.stack.TemporalServer;
import berth.testkit.stack.TestVolume;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Thousands of attaches in one instant, with renewals beside them, and then the end of the largest owner's lease. */
final class BurstSection implements Section {
    private static final int NODES = 10;
    private static final int AT_ONCE = 32;

    @Override
    public void run(BenchCluster bench, Figures figures) {
        List<TestVolume> volumes = bench.volumes(bench.scaled(2000));
        try (InProcessNodes fleet = new InProcessNodes(bench)) {
            List<String> nodes = fleet.growTo(NODES);
            // Half go to one owner, and the rest to owners of ten.
            IntFunction<String> body = i -> "{'node':'%s','owner':'%s'}"
                    .formatted(nodes.get(i % NODES), i % 2 == 0 ? "large" : "small" + i / 20);
            List<Integer> some = IntStream.range(0, bench.scaled(320)).boxed().toList();
            double steady = besideRenewals(
                    bench,
                    new Timings(),
                    some.size(),
                    () -> CompletableFuture.runAsync(() -> BenchCluster.inParallel(
                            AT_ONCE,
                            some,
                            i -> bench.api
                                    .put(route(volumes.get(i)), body.apply(i))
                                    .expect(200))));
            bench.detachAll(volumes.subList(0, some.size()));
            Await.letPass(BenchCluster.TASK_TIMEOUTS);
            figures.add("attaches with owners, %d at a time".formatted(AT_ONCE), steady, "/s");
            burst(bench, figures, volumes, body, steady);
            release(bench, figures, volumes.size() / 2);
            bench.detachAll(IntStream.range(0, volumes.size())
                    .filter(i -> i % 2 == 1)
                    .mapToObj(volumes::get)
                    .toList());
        }
    }

    private static void burst(
            BenchCluster bench, Figures figures, List<TestVolume> volumes, IntFunction<String> body, double steady) {
        List<CompletableFuture<RawResponse>> answers = new ArrayList<>();
        Timings renewals = new Timings();
        double rate = besideRenewals(bench, renewals, volumes.size(), () -> {
            for (int i = 0; i < volumes.size(); i++) {
                answers.add(bench.api.begin("PUT", route(volumes.get(i)), body.apply(i)));
            }
            return CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new));
        });
        figures.add(Figures.number(volumes.size()) + " at once", rate, "/s");
        figures.add("  against the steady rate", rate / steady, "x");
        List<RawResponse> others = answers.stream()
                .map(CompletableFuture::join)
                .filter(answer -> answer.status() != 200)
                .toList();
        others.forEach(answer -> bench.say(answer.toString()));
        figures.add("  not answered 200", others.size(), "");
        figures.add("  renewals meanwhile, median", renewals.median(), "ms");
        figures.add("  renewals meanwhile, 99th percentile", renewals.percentile(99), "ms");
    }

    /** Renews leases until the attaches have ended, and returns how many ended in a second. */
    private static double besideRenewals(
            BenchCluster bench, Timings renewals, int count, Supplier<CompletableFuture<?>> attaches) {
        long began = System.nanoTime();
        CompletableFuture<Long> ended = attaches.get().thenApply(all -> System.nanoTime());
        for (int i = 0; !ended.isDone() || i == 0; i++) {
            String owner = i % 5 == 0 ? "large" : "renewing" + i % 5;
            renewals.take(
                    () -> bench.api.put("/owners/" + owner, "{'lease':'1h'}").expect(200));
            Await.letPass(Duration.ofMillis(200));
        }
        return 1e9 * count / (ended.join() - began);
    }

    private static void release(BenchCluster bench, Figures figures, int held) {
        bench.api.put("/owners/large", "{'lease':'5s'}").expect(200);
        bench.api.await("/owners/large", "state", "releasing");
        double millis =
                Timings.time(() -> bench.api.delete("/owners/large?wait=10m").expect(200));
        String id = "owner/" + bench.cluster.name() + "/large";
        TemporalServer temporal = bench.stack.temporal();
        long largest = temporal.json("workflow", "list", "--query=WorkflowId = '" + id + "'")
                .valueStream()
                .map(run -> temporal.json(
                        "workflow",
                        "describe",
                        "--workflow-id=" + id,
                        "--run-id=" + run.at("/execution/runId").asText()))
                .mapToLong(
                        run -> run.at("/workflowExecutionInfo/historySizeBytes").asLong())
                .max()
                .orElseThrow();
        figures.add("release of an owner of " + Figures.number(held), millis / 1000, "s");
        figures.add("  its largest run", largest / 1e6, "MB");
    }

    private static String route(TestVolume volume) {
        return volume.route(BenchCluster.ATTACHMENT) + "?wait=10m";
    }
}
