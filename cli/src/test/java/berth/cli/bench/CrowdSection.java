package berth.cli.bench;

import berth.testkit.rpc.Fault;
import berth.testkit.rpc.Rpc;
import berth.testkit.stack.Await;
import berth.testkit.stack.RawResponse;
import berth.testkit.stack.TestVolume;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Three kinds of heavy load, and how each slows the attach of an unrelated volume. */
final class CrowdSection implements Section {
    private static final String LONG_WAIT = "?wait=5m";
    private static final String ON_NODE = "{'node':'" + BenchCluster.NODE + "'}";
    private static final int BATCH = 50;
    private static final int MOST_REQUESTS = 10_000;

    @Override
    public void run(BenchCluster bench, Figures figures) {
        oneSharedVolume(bench, figures);
        List<TestVolume> stuck = IntStream.range(0, bench.scaled(200))
                .mapToObj(i -> new TestVolume(bench.api.retrying(), bench.hanging, "sick" + i))
                .toList();
        bench.forEach("registering", stuck, TestVolume::register);
        Fault hang = bench.hanging.on(Rpc.NODE_STAGE).hold();
        List<CompletableFuture<RawResponse>> waiting = new ArrayList<>();

        bench.forEach("attaching", stuck, volume -> volume.beginAttach(BenchCluster.ATTACHMENT, BenchCluster.NODE));
        hang.awaitHits(1);
        unrelatedAttach(bench, figures, stuck.size() + " attaches that hang in one plugin");
        figures.add("calls that hung in the plugin", hang.hits(), "");

        int waiters = bench.scaled(1000);
        while (waiting.size() < waiters) {
            addWaiters(bench, stuck, waiting, Math.min(BATCH, waiters - waiting.size()));
        }
        unrelatedAttach(bench, figures, "those and " + waiters + " waiting requests");
        // The API's limit does not shrink with the scale, and reaching it takes thousands of requests.
        if (waiters >= 1000) {
            pastTheLimit(bench, figures, stuck, new ArrayList<>(waiting));
        }

        double millis = Timings.time(() -> {
            hang.lift();
            waiting.forEach(CompletableFuture::join);
        });
        figures.add("time to answer them all once the plugin wakes", millis / 1000, "s");
        figures.add("waiting requests that did not end in 200", failures(waiting), "");
        bench.detachAll(stuck);
    }

    private static void oneSharedVolume(BenchCluster bench, Figures figures) {
        TestVolume shared = new TestVolume(bench.api.retrying(), bench.disk, "shared")
                .register(TestVolume.mode("multi-node-multi-writer"));
        List<String> names =
                IntStream.range(0, bench.scaled(200)).mapToObj(i -> "a" + i).toList();
        long began = System.nanoTime();
        List<CompletableFuture<RawResponse>> answers = names.stream()
                .map(name -> bench.api.begin("PUT", shared.route(name) + LONG_WAIT, ON_NODE))
                .toList();
        var all = CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new));
        CompletableFuture<Long> ended = all.thenApply(done -> System.nanoTime());
        Timings beside = new Timings();
        do {
            beside.take(() -> bench.probe.attach(BenchCluster.ATTACHMENT, BenchCluster.NODE));
            bench.probe.detach(BenchCluster.ATTACHMENT);
        } while (!all.isDone());
        figures.add(names.size() + " attaches at once on one volume", (ended.join() - began) / 1e9, "s");
        figures.add("of those, not answered 200", failures(answers), "");
        figures.add("attach beside them, median", beside.median(), "ms");
        bench.forEach("detaching", names, shared::detach);
    }

    /** Repeats PUTs that are under way, then waits for one further answer, which paces the batches. */
    private static void addWaiters(
            BenchCluster bench, List<TestVolume> stuck, List<CompletableFuture<RawResponse>> waiting, int more) {
        for (int i = 0; i < more; i++) {
            TestVolume volume = stuck.get(waiting.size() % stuck.size());
            waiting.add(bench.api.begin("PUT", volume.route(BenchCluster.ATTACHMENT) + LONG_WAIT, ON_NODE));
        }
        bench.api
                .put(stuck.get(0).route(BenchCluster.ATTACHMENT) + TestVolume.NO_WAIT, ON_NODE)
                .expect(202, 429);
    }

    private static void pastTheLimit(
            BenchCluster bench, Figures figures, List<TestVolume> stuck, List<CompletableFuture<RawResponse>> open) {
        String route = stuck.get(0).route(BenchCluster.ATTACHMENT) + "?wait=1s";
        while (open.stream()
                .noneMatch(answer -> answer.isDone() && answer.join().status() == 429)) {
            if (open.size() >= MOST_REQUESTS) {
                throw new IllegalStateException("No 429 with " + open.size() + " requests open");
            }
            addWaiters(bench, stuck, open, BATCH);
        }
        figures.add(
                "requests open at the first 429",
                open.stream().filter(answer -> !answer.isDone()).count(),
                "");
        // The request that paced the last batch has given its place back.
        IntStream.range(0, BATCH)
                .forEach(i -> open.add(
                        bench.api.begin("PUT", stuck.get(i).route(BenchCluster.ATTACHMENT) + LONG_WAIT, ON_NODE)));
        Await.that("the API is full").until(() -> bench.api.put(route, ON_NODE).status() == 429);
        Timings refusals = Timings.of(20, () -> {
            RawResponse answer = bench.api.put(route, ON_NODE).expect(429);
            if (!answer.headers().containsKey("Retry-After")) {
                throw new IllegalStateException("No Retry-After in " + answer);
            }
        });
        figures.add("429 with Retry-After, median", refusals.median(), "ms");
    }

    private static void unrelatedAttach(BenchCluster bench, Figures figures, String crowd) {
        figures.add(
                "attach beside " + crowd + ", median",
                bench.cycle(bench.probe, bench.scaled(20)).attach().median(),
                "ms");
    }

    private static long failures(List<CompletableFuture<RawResponse>> answers) {
        return answers.stream().filter(answer -> answer.join().status() != 200).count();
    }
}
