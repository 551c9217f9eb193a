package berth.testkit.chaos;

import berth.testkit.chaos.ExpectedAttachments.Acknowledged;
import berth.testkit.chaos.Tally.Group;
import berth.testkit.stack.RawResponse;
import berth.testkit.stack.RawRestClient;
import berth.testkit.stack.TestVolume;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * The only user of one volume, from its creation to its destruction. It sends one random request at a time, so it
 * always knows what berth has promised it.
 */
final class Tenant {
    private static final List<String> NAMES = List.of("a", "b", "c");
    private static final long GIB = 1L << 30;

    private final ChaosCluster chaos;
    private final TestVolume volume;
    private final RawRestClient api;
    private final Random random;
    private final boolean shared;
    private final ExpectedAttachments expected;
    private final TenantRequests requests;
    private final TenantMishaps mishaps;
    private boolean growthLiedAbout;
    private int gibibytes = 1;
    private int owners;
    private int snapshots;

    Tenant(ChaosCluster chaos, String id, Random random) {
        this.chaos = chaos;
        this.api = chaos.api();
        this.volume = new TestVolume(api, chaos.driver(), id);
        this.random = random;
        this.shared = random.nextInt(4) == 0;
        this.expected = new ExpectedAttachments(volume, shared, chaos.tally());
        this.requests = new TenantRequests(random, chaos.tally());
        this.mishaps = new TenantMishaps(chaos, volume, expected, requests, random);
    }

    void createVolume() {
        requests.finish("create", this::putVolume);
    }

    void act() {
        int roll = random.nextInt(100);
        List<Acknowledged> held = expected.all();
        if (roll < 2) {
            grow();
        } else if (roll < 4) {
            snapshot();
        } else if (roll < 8 && held.stream().anyMatch(Acknowledged::owned)) {
            releaseOwner();
        } else if (roll < 13) {
            settle();
        } else if (roll < 21) {
            mishaps.bringAbout(chaos.mishaps().next(), () -> {
                growthLiedAbout = true;
                grow();
            });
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
        requests.finish("destroy", () -> api.delete(volume.route() + requests.anyWait() + "&destroy=true"));
    }

    private RawResponse putVolume() {
        String mode = shared ? "multi-node-multi-writer" : "single-node-writer";
        return volume.put(requests.anyWait(), TestVolume.mode(mode), "'capacity':{'min':'" + gibibytes + "GiB'}");
    }

    private void grow() {
        gibibytes++;
        RawResponse answer = requests.acknowledge("grow", this::putVolume);
        // The driver refuses to grow a file system whose mount is lost.
        if (answer.status() != 422 || !(growthLiedAbout || expected.everDamaged())) {
            answer.expect(200, 202);
        }
        if (answer.status() == 200 && chaos.driver().admin().bytes(volume.id()) < gibibytes * GIB) {
            throw new AssertionError("Ready, but the disk has not grown: " + answer);
        }
    }

    /** Mostly one that takes volumes, since several nodes are out at any time. */
    private NodeDisruptions anyNode() {
        List<NodeDisruptions> open =
                chaos.nodes().stream().filter(node -> !node.evicting()).toList();
        return requests.pick(open.isEmpty() || random.nextInt(10) == 0 ? chaos.nodes() : open);
    }

    private void attach() {
        String name =
                requests.pick(NAMES.stream().filter(free -> !expected.has(free)).toList());
        NodeDisruptions disruptions = anyNode();
        NodeDisruptions.Mark mark = disruptions.mark();
        boolean owned = random.nextInt(4) == 0;
        List<String> members = new ArrayList<>(List.of("'queue':true"));
        if (owned) {
            members.add("'owner':'" + owner() + "'");
        }
        RawResponse answer = requests.counted(
                "attach",
                volume.putAttachment(name, disruptions.name(), requests.anyWait(), members.toArray(String[]::new)));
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
        requests.acknowledge("detach", () -> api.delete(volume.route(name) + TestVolume.NO_WAIT))
                .expect(200, 202);
    }

    private void detach(Acknowledged attach) {
        expected.remove(attach);
        requests.acknowledge(
                        "detach",
                        () -> api.delete(volume.route(attach.name()) + requests.anyWait() + "&uid=" + attach.uid()))
                .expect(200, 202);
    }

    private void releaseOwner() {
        expected.all().stream().filter(Acknowledged::owned).forEach(expected::remove);
        if (random.nextInt(3) == 0) {
            chaos.terminate("owner", owner());
        }
        requests.finish("release an owner", () -> api.delete("/owners/" + owner() + requests.anyWait()));
        owners++;
    }

    private String owner() {
        return volume.id() + "-job" + owners;
    }

    private void snapshot() {
        String route = "/snapshots/" + volume.id() + "-snap" + snapshots++;
        requests.acknowledge("snapshot", () -> api.put(route + requests.anyWait(), "{'volume':'" + volume.id() + "'}"))
                .expect(200, 202);
        requests.finish("delete a snapshot", () -> api.delete(route + requests.anyWait()));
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
                expected.noteRepaired();
                chaos.tally().count(Group.CHECKS, "volume settled as acknowledged");
                return shown;
            }
            TenantRequests.pauseOrGiveUp(
                    giveUp,
                    () -> "wanting "
                            + expected.all().stream().map(Acknowledged::uid).toList() + ": " + shown);
        }
    }

    private RawResponse show() {
        return api.retrying().get(volume.route()).expect(200);
    }
}
