package berth.testkit.chaos;

import berth.testkit.chaos.Claims.Claim;
import berth.testkit.chaos.Tally.Group;
import berth.testkit.driver.StrictDriver;
import berth.testkit.stack.Answer;
import berth.testkit.stack.Patience;
import berth.testkit.stack.Rest;
import berth.testkit.stack.Volume;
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
    private static final List<String> WAITS = List.of(Volume.NO_WAIT, "?wait=3s", "?wait=3s");
    private static final Duration PAUSE = Duration.ofMillis(500);

    private final Volume volume;
    private final Rest api;
    private final List<Site> sites;
    private final Random random;
    private final Tally tally;
    private final boolean shared;
    private final Claims claims;
    private int gibibytes = 1;
    private int owners;
    private int snapshots;

    Tenant(Rest api, StrictDriver driver, String id, List<Site> sites, Random random, Tally tally) {
        this.volume = new Volume(api, driver, id);
        this.api = api;
        this.sites = sites;
        this.random = random;
        this.tally = tally;
        this.shared = random.nextInt(4) == 0;
        this.claims = new Claims(volume, shared, tally);
    }

    void moveIn() {
        finish("create", this::putVolume);
    }

    void act() {
        int roll = random.nextInt(100);
        List<Claim> held = claims.all();
        if (roll < 2) {
            gibibytes++;
            acknowledge("grow", this::putVolume).expect(200, 202);
        } else if (roll < 4) {
            snapshot();
        } else if (roll < 8 && held.stream().anyMatch(Claim::owned)) {
            releaseOwner();
        } else if (roll < 14) {
            settle();
        } else if (held.isEmpty() || (held.size() < NAMES.size() && random.nextBoolean())) {
            attach();
        } else {
            detach(held.get(random.nextBoolean() ? 0 : random.nextInt(held.size())));
        }
        claims.inspect(show());
    }

    /** Reads the data back one last time through a new attachment, and then undoes everything. */
    void moveOut() {
        settle();
        Answer shown;
        do {
            claims.all().forEach(this::detach);
            attach();
            shown = settle();
        } while (!shown.text("attachments/0/state").equals("attached"));
        claims.all().forEach(this::detach);
        settle();
        finish("destroy", () -> api.delete(volume.route() + anyWait() + "&destroy=true"));
    }

    private Answer putVolume() {
        String mode = shared ? "multi-node-multi-writer" : "single-node-writer";
        return volume.put(anyWait(), Volume.mode(mode), "'capacity':{'min':'" + gibibytes + "GiB'}");
    }

    private void attach() {
        String name = pick(NAMES.stream().filter(free -> !claims.has(free)).toList());
        Site site = pick(sites);
        Site.Era era = site.era();
        boolean owned = random.nextInt(4) == 0;
        List<String> members = new ArrayList<>(List.of("'queue':true"));
        if (owned) {
            members.add("'owner':'" + owner() + "'");
        }
        Answer answer =
                counted("attach", volume.putAttachment(name, site.name(), anyWait(), members.toArray(String[]::new)));
        if (answer.status() == 200 || answer.status() == 202) {
            claims.add(new Claim(name, answer.text("uid"), site, era, owned));
            return;
        }
        boolean refusedByDriver = answer.text("attachment/lastError/code").equals(DriverWeather.REFUSAL.name());
        boolean evicted = answer.status() == 409 && site.evictedSince(era);
        if (!answer.undecided() && !refusedByDriver && !evicted) {
            throw new AssertionError("Refused without cause: " + answer);
        }
        // An undecided PUT may yet take effect, but never after this. The next settling would find it.
        acknowledge("detach", () -> api.delete(volume.route(name) + Volume.NO_WAIT))
                .expect(200, 202);
    }

    private void detach(Claim claim) {
        claims.remove(claim);
        acknowledge("detach", () -> api.delete(volume.route(claim.name()) + anyWait() + "&uid=" + claim.uid()))
                .expect(200, 202);
    }

    private void releaseOwner() {
        claims.all().stream().filter(Claim::owned).forEach(claims::remove);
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
    private Answer settle() {
        Instant giveUp = Instant.now().plus(ChaosRun.STUCK_AFTER);
        while (true) {
            claims.all().stream().filter(Claim::evicted).forEach(this::detach);
            Answer shown = show();
            boolean settled = claims.settled(shown);
            claims.inspect(shown);
            if (settled) {
                tally.count(Group.CHECKS, "volume settled as acknowledged");
                return shown;
            }
            pauseOrGiveUp(giveUp, shown);
        }
    }

    private Answer show() {
        return api.insisting().get(volume.route()).expect(200);
    }

    /** Sends a request until it is decided. */
    private Answer acknowledge(String what, Supplier<Answer> request) {
        Instant giveUp = Instant.now().plus(ChaosRun.STUCK_AFTER);
        Answer answer = counted(what, request.get());
        while (answer.undecided()) {
            pauseOrGiveUp(giveUp, answer);
            answer = counted(what, request.get());
        }
        return answer;
    }

    /** Sends a request until its work is done. It counts as one operation. */
    private void finish(String what, Supplier<Answer> request) {
        Instant giveUp = Instant.now().plus(ChaosRun.STUCK_AFTER);
        Answer answer = acknowledge(what, request);
        while (answer.undecided() || answer.status() == 202) {
            pauseOrGiveUp(giveUp, answer);
            answer = request.get();
        }
        answer.expect(200);
    }

    private Answer counted(String what, Answer answer) {
        if (answer.status() == 200 || answer.status() == 202) {
            tally.count(Group.OPERATIONS, what);
        } else {
            tally.count(Group.OTHER_ANSWERS, answer.status() == 0 ? "none" : String.valueOf(answer.status()));
        }
        return answer;
    }

    private void pauseOrGiveUp(Instant giveUp, Answer last) {
        if (Instant.now().isAfter(giveUp)) {
            List<String> wanted = claims.all().stream().map(Claim::uid).toList();
            throw new AssertionError("Stuck, wanting " + wanted + ": " + last);
        }
        Patience.letPass(PAUSE);
    }

    private String anyWait() {
        return pick(WAITS);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
