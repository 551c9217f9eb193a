package berth.cli.bench;

import berth.testkit.driver.Fault;
import berth.testkit.driver.Rpc;
import berth.testkit.stack.Answer;
import berth.testkit.stack.Patience;
import berth.testkit.stack.Volume;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Three kinds of crowd, and what each does to a bystander who attaches an unrelated volume meanwhile. */
final class CrowdSection implements Section {
    private static final String LONG_WAIT = "?wait=5m";
    private static final String ON_NODE = "{'node':'" + Rig.NODE + "'}";
    private static final int BATCH = 50;
    private static final int MOST_REQUESTS = 10_000;

    @Override
    public void run(Rig rig, Figures figures) {
        oneSharedVolume(rig, figures);
        List<Volume> patients = IntStream.range(0, rig.scaled(200))
                .mapToObj(i -> new Volume(rig.api.insisting(), rig.sick, "sick" + i))
                .toList();
        rig.forEach("registering", patients, Volume::register);
        Fault hang = rig.sick.on(Rpc.NODE_STAGE).hold();
        List<CompletableFuture<Answer>> waiting = new ArrayList<>();

        rig.forEach("attaching", patients, volume -> volume.beginAttach(Rig.ATTACHMENT, Rig.NODE));
        hang.awaitHits(1);
        bystander(rig, figures, patients.size() + " attaches that hang in one plugin");
        figures.add("calls that hung in the plugin", hang.hits(), "");

        int waiters = rig.scaled(1000);
        while (waiting.size() < waiters) {
            addWaiters(rig, patients, waiting, Math.min(BATCH, waiters - waiting.size()));
        }
        bystander(rig, figures, "those and " + waiters + " waiting requests");
        // The API's limit does not shrink with the scale, and reaching it takes thousands of requests.
        if (waiters >= 1000) {
            pastTheLimit(rig, figures, patients, new ArrayList<>(waiting));
        }

        double millis = Samples.time(() -> {
            hang.lift();
            waiting.forEach(CompletableFuture::join);
        });
        figures.add("time to answer them all once the plugin wakes", millis / 1000, "s");
        figures.add("waiting requests that did not end in 200", failures(waiting), "", 0);
        rig.detachAll(patients);
    }

    private static void oneSharedVolume(Rig rig, Figures figures) {
        Volume shared =
                new Volume(rig.api.insisting(), rig.disk, "shared").register(Volume.mode("multi-node-multi-writer"));
        List<String> names =
                IntStream.range(0, rig.scaled(200)).mapToObj(i -> "a" + i).toList();
        long began = System.nanoTime();
        List<CompletableFuture<Answer>> answers = names.stream()
                .map(name -> rig.api.begin("PUT", shared.route(name) + LONG_WAIT, ON_NODE))
                .toList();
        var all = CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new));
        CompletableFuture<Long> ended = all.thenApply(done -> System.nanoTime());
        Samples beside = new Samples();
        do {
            beside.take(() -> rig.probe.attach(Rig.ATTACHMENT, Rig.NODE));
            rig.probe.detach(Rig.ATTACHMENT);
        } while (!all.isDone());
        figures.add(names.size() + " attaches at once on one volume", (ended.join() - began) / 1e9, "s");
        figures.add("of those, not answered 200", failures(answers), "", 0);
        figures.add("attach beside them, median", beside.median(), "ms");
        rig.forEach("detaching", names, shared::detach);
    }

    /** Repeats PUTs that are under way. It comes back once the API has had a request of its own to deal with. */
    private static void addWaiters(Rig rig, List<Volume> patients, List<CompletableFuture<Answer>> waiting, int more) {
        for (int i = 0; i < more; i++) {
            Volume volume = patients.get(waiting.size() % patients.size());
            waiting.add(rig.api.begin("PUT", volume.route(Rig.ATTACHMENT) + LONG_WAIT, ON_NODE));
        }
        rig.api
                .put(patients.get(0).route(Rig.ATTACHMENT) + Volume.NO_WAIT, ON_NODE)
                .expect(202, 429);
    }

    private static void pastTheLimit(
            Rig rig, Figures figures, List<Volume> patients, List<CompletableFuture<Answer>> open) {
        String route = patients.get(0).route(Rig.ATTACHMENT) + "?wait=1s";
        while (open.stream()
                .noneMatch(answer -> answer.isDone() && answer.join().status() == 429)) {
            if (open.size() >= MOST_REQUESTS) {
                throw new IllegalStateException("No 429 with " + open.size() + " requests open");
            }
            addWaiters(rig, patients, open, BATCH);
        }
        figures.add(
                "requests open at the first 429",
                open.stream().filter(answer -> !answer.isDone()).count(),
                "");
        // The request that paced the last batch has given its place back.
        IntStream.range(0, BATCH)
                .forEach(i ->
                        open.add(rig.api.begin("PUT", patients.get(i).route(Rig.ATTACHMENT) + LONG_WAIT, ON_NODE)));
        Patience.await("the API is full")
                .until(() -> rig.api.put(route, ON_NODE).status() == 429);
        Samples refusals = Samples.of(20, () -> {
            Answer answer = rig.api.put(route, ON_NODE).expect(429);
            if (!answer.headers().containsKey("Retry-After")) {
                throw new IllegalStateException("No Retry-After in " + answer);
            }
        });
        figures.add("429 with Retry-After, median", refusals.median(), "ms");
    }

    private static void bystander(Rig rig, Figures figures, String crowd) {
        figures.add(
                "attach beside " + crowd + ", median",
                rig.cycle(rig.probe, rig.scaled(20)).attach().median(),
                "ms");
    }

    private static long failures(List<CompletableFuture<Answer>> answers) {
        return answers.stream().filter(answer -> answer.join().status() != 200).count();
    }
}
