package berth.testkit.chaos;

import berth.testkit.chaos.ExpectedAttachments.Acknowledged;
import berth.testkit.chaos.Tally.Group;
import berth.testkit.driver.StrictDriver;
import berth.testkit.stack.Await;
import berth.testkit.stack.RawResponse;
import berth.testkit.stack.RawRestClient;
import berth.testkit.stack.TestVolume;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/**
 * The only user of one volume, from its creation to its destruction. It sends one random request at a time, so it
 * always knows what berth has promised it.
 */
final class Tenant {
    private static final List<String> NAMES = List.of("a", "b", "c");
    private static final List<String> WAITS = List.of(TestVolume.NO_WAIT, "?wait=3s", "?wait=3s");
    private static final Duration PAUSE = Duration.ofMillis(500);

    private final TestVolume volume;
    private final RawRestClient api;
    private final List<NodeDisruptions> nodeDisruptions;
    private final Random random;
    private final Tally tally;
    private final boolean shared;
    private final ExpectedAttachments expected;
    private int gibibytes = 1;
    private int owners;
    private int snapshots;

    Tenant(
            RawRestClient api,
            StrictDriver driver,
            String id,
            List<NodeDisruptions> nodeDisruptions,
            Random random,
            Tally tally) {
        this.volume = new TestVolume(api, driver, id);
        this.api = api;
        this.nodeDisruptions = nodeDisruptions;
        this.random = random;
        this.tally = tally;
        this.shared = random.nextInt(4) == 0;
        this.expected = new ExpectedAttachments(volume, shared, tally);
    }

    void createVolume() {
        finish("create", this::putVolume);
    }

    void act() {
        int roll = random.nextInt(100);
        List<Acknowledged> held = expected.all();
        if (roll < 2) {
            gibibytes++;
            acknowledge("grow", this::putVolume).expect(200, 202);
        } else if (roll < 4) {
            snapshot();
        } else if (roll < 8 && held.stream().anyMatch(Acknowledged::owned)) {
            releaseOwner();
        } else if (roll < 14) {
            settle();
        } else if (held.isEmpty() || (held.size() < NAMES.size() && random.nextBoolean())) {
            attach();
        } else {
            detach(held.get(random.nextBoolean() ? 0 : random.nextInt(held.size())));
        }
        expected.inspect(show());
    }

    /** Reads the data back one last time through a new attachment, and then undoes everything. */
    void destroyVolume() {
        settle();
        RawResponse shown;
        do {
            expected.all().forEach(this::detach);
            attach();
            shown = settle();
        } while (!shown.text("attachments/0/state").equals("attached"));
        expected.all().forEach(this::detach);
        settle();
        finish("destroy", () -> api.delete(volume.route() + anyWait() + "&destroy=true"));
    }

    private RawResponse putVolume() {
        String mode = shared ? "multi-node-multi-writer" : "single-node-writer";
        return volume.put(anyWait(), TestVolume.mode(mode), "'capacity':{'min':'" + gibibytes + "GiB'}");
    }

    private void attach() {
        String name = pick(NAMES.stream().filter(free -> !expected.has(free)).toList());
        NodeDisruptions disruptions = pick(nodeDisruptions);
        NodeDisruptions.Mark mark = disruptions.mark();
        boolean owned = random.nextInt(4) == 0;
        List<String> members = new ArrayList<>(List.of("'queue':true"));
        if (owned) {
            members.add("'owner':'" + owner() + "'");
        }
        RawResponse answer = counted(
                "attach", volume.putAttachment(name, disruptions.name(), anyWait(), members.toArray(String[]::new)));
        if (answer.status() == 200 || answer.status() == 202) {
            expected.add(new Acknowledged(name, answer.text("uid"), disruptions, mark, owned));
            return;
        }
        boolean refusedByDriver = answer.text("attachment/lastError/code").equals(RandomDriverFaults.REFUSAL.name());
        boolean evicted = answer.status() == 409 && disruptions.evictedSince(mark);
        if (!answer.undecided() && !refusedByDriver && !evicted) {
            throw new AssertionError("Refused without cause: " + answer);
        }
        // An undecided PUT may still take effect, but not after this DELETE. If it did, settle() would notice.
        acknowledge("detach", () -> api.delete(volume.route(name) + TestVolume.NO_WAIT))
                .expect(200, 202);
    }

    private void detach(Acknowledged attach) {
        expected.remove(attach);
        acknowledge("detach", () -> api.delete(volume.route(attach.name()) + anyWait() + "&uid=" + attach.uid()))
                .expect(200, 202);
    }

    private void releaseOwner() {
        expected.all().stream().filter(Acknowledged::owned).forEach(expected::remove);
        finish("release an owner", () -> api.delete("/owners/" + owner() + anyWait()));
        owners++;
    }

    private String owner() {
        return volume.id() + "-job" + owners;
    }

    private void snapshot() {
        String route = "/snapshots/" + volume.id() + "-snap" + snapshots++;
        acknowledge("snapshot", () -> api.put(route + anyWait(), "{'volume':'" + volume.id() + "'}"))
                .expect(200, 202);
        finish("delete a snapshot", () -> api.delete(route + anyWait()));
    }

    /** Waits until all that was acknowledged has come true. Work that never does is stuck or lost. */
    private RawResponse settle() {
        Instant giveUp = Instant.now().plus(ChaosRun.STUCK_AFTER);
        while (true) {
            expected.all().stream().filter(Acknowledged::evicted).forEach(this::detach);
            RawResponse shown = show();
            boolean settled = expected.settled(shown);
            expected.inspect(shown);
            if (settled) {
                tally.count(Group.CHECKS, "volume settled as acknowledged");
                return shown;
            }
            pauseOrGiveUp(giveUp, shown);
        }
    }

    private RawResponse show() {
        return api.retrying().get(volume.route()).expect(200);
    }

    /** Sends a request until it is decided. */
    private RawResponse acknowledge(String what, Supplier<RawResponse> request) {
        Instant giveUp = Instant.now().plus(ChaosRun.STUCK_AFTER);
        RawResponse answer = counted(what, request.get());
        while (answer.undecided()) {
            pauseOrGiveUp(giveUp, answer);
            answer = counted(what, request.get());
        }
        return answer;
    }

    /** Sends a request until its work is done. It counts as one operation. */
    private void finish(String what, Supplier<RawResponse> request) {
        Instant giveUp = Instant.now().plus(ChaosRun.STUCK_AFTER);
        RawResponse answer = acknowledge(what, request);
        while (answer.undecided() || answer.status() == 202) {
            pauseOrGiveUp(giveUp, answer);
            answer = request.get();
        }
        answer.expect(200);
    }

    private RawResponse counted(String what, RawResponse answer) {
        if (answer.status() == 200 || answer.status() == 202) {
            tally.count(Group.OPERATIONS, what);
        } else {
            tally.count(Group.OTHER_ANSWERS, answer.status() == 0 ? "none" : String.valueOf(answer.status()));
        }
        return answer;
    }

    private void pauseOrGiveUp(Instant giveUp, RawResponse last) {
        if (Instant.now().isAfter(giveUp)) {
            List<String> wanted = expected.all().stream().map(Acknowledged::uid).toList();
            throw new AssertionError("Stuck, wanting " + wanted + ": " + last);
        }
        Await.letPass(PAUSE);
    }

    private String anyWait() {
        return pick(WAITS);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
