package berth.testkit.chaos;

import berth.testkit.chaos.Tally.Group;
import berth.testkit.driver.StorageAdmin;
import berth.testkit.rpc.Rpc;
import berth.testkit.stack.Await;
import berth.testkit.stack.RawResponse;
import berth.testkit.stack.RawRestClient;
import berth.testkit.stack.TestVolume;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Uses one single-writer volume after another while Temporal's records go back in time. So it trusts no answer about
 * the past: it knows which path it was given, and judges by what a write there does.
 */
final class RestoreTenant {
    private static final String WAIT = "?wait=5s";
    private static final Duration PAUSE = Duration.ofMillis(300);
    private static final int ACTS_PER_VOLUME = 20;
    private static final ObjectMapper JSON = new ObjectMapper();

    private record Held(String name, Path path, NodeDisruptions node, NodeDisruptions.Mark mark) {}

    private final ChaosCluster chaos;
    private final RawRestClient api;
    private final StorageAdmin storage;
    private final String tenant;
    private final Random random;
    private final TenantRequests requests;
    private final List<TestVolume> volumes = new ArrayList<>();
    private final Set<String> forgotten = new HashSet<>();
    private @Nullable Held held;
    private int attachments;

    RestoreTenant(ChaosCluster chaos, String tenant, Random random) {
        this.chaos = chaos;
        this.api = chaos.api();
        this.storage = chaos.driver().admin();
        this.tenant = tenant;
        this.random = random;
        this.requests = new TenantRequests(random, chaos.tally());
    }

    void run(BooleanSupplier running) {
        while (running.getAsBoolean()) {
            TestVolume volume = new TestVolume(api, chaos.driver(), tenant + "-v" + (volumes.size() + 1));
            volumes.add(volume);
            // With a name of its own, a create that a restore has made berth forget finds its disk again.
            until("create", volume, () -> volume.put(WAIT, "'name':'" + volume.id() + "'"));
            chaos.tally().count(Group.OPERATIONS, "create");
            DataCheck data = new DataCheck(storage, volume.id(), false);
            for (int acts = random.nextInt(2 * ACTS_PER_VOLUME); acts > 0 && running.getAsBoolean(); acts--) {
                act(volume, data);
            }
            destroy(volume);
            chaos.tally().count(Group.OPERATIONS, "destroy");
        }
        // Older records have brought back volumes that were destroyed since.
        volumes.forEach(this::destroy);
    }

    private void act(TestVolume volume, DataCheck data) {
        int roll = random.nextInt(10);
        if (held == null) {
            attach(volume);
        } else if (roll < 1) {
            grow(volume);
        } else if (roll < 4) {
            challenge(volume, held);
        } else if (roll < 8) {
            detachAll(volume);
            chaos.tally().count(Group.OPERATIONS, "detach");
        }
        for (int writes = random.nextInt(6); writes >= 0; writes--) {
            write(data);
            Await.letPass(PAUSE);
        }
    }

    private void attach(TestVolume volume) {
        NodeDisruptions node = requests.pick(chaos.nodes());
        NodeDisruptions.Mark mark = node.mark();
        String name = "a" + ++attachments;
        String[] owner = random.nextInt(3) == 0 ? new String[] {"'owner':'" + tenant + "'"} : new String[0];
        RawResponse answer = requests.counted("attach", volume.putAttachment(name, node.name(), WAIT, owner));
        if (answer.status() == 200) {
            held = new Held(name, Path.of(answer.text("path")), node, mark);
        } else {
            detachAll(volume);
            ensureRecorded(volume);
        }
    }

    /** Asks for the volume on another node. */
    private void challenge(TestVolume volume, Held holder) {
        NodeDisruptions other = requests.pick(chaos.nodes().stream()
                .filter(node -> !node.equals(holder.node()))
                .toList());
        String name = "a" + ++attachments;
        RawResponse answer = volume.putAttachment(name, other.name(), WAIT);
        if (answer.status() == 200 && !holder.node().evictedSince(holder.mark())) {
            throw new AssertionError("A second writer beside " + holder.path() + ": " + answer);
        }
        chaos.tally().count(Group.CHECKS, "second writer asked for");
        if (answer.status() != 409) {
            api.delete(volume.route(name) + TestVolume.NO_WAIT);
        }
    }

    private void grow(TestVolume volume) {
        long bytes = storage.bytes(volume.id()) + (1L << 30);
        requests.counted("grow", volume.put(WAIT, identity(volume), "'capacity':{'min':" + bytes + "}"));
    }

    /** A mount that nobody asked to be undone is there, whatever the records say. */
    private void write(DataCheck data) {
        Held holder = held;
        if (holder == null) {
            return;
        }
        synchronized (holder.node()) {
            if (holder.node().evictedSince(holder.mark())) {
                held = null;
            } else if (DataCheck.hasLiveMount(holder.path())) {
                data.write(holder.path(), holder.node().name());
                chaos.tally().count(Group.CHECKS, "write found on the disk");
            } else if (!holder.node().rebootedSince(holder.mark())) {
                throw new AssertionError("Unmounted, though nobody asked for that: " + holder.path());
            }
        }
    }

    /** A detach that older records answer does nothing, so this ends only when the storage agrees. */
    private void detachAll(TestVolume volume) {
        held = null;
        until(
                "detach",
                volume,
                () -> {
                    RawResponse shown = api.get(volume.route());
                    shown.list("attachments")
                            .forEach(each ->
                                    api.delete(volume.route(each.path("name").asText()) + WAIT));
                    if (shown.list("attachments").isEmpty()) {
                        detachStrays(volume);
                    }
                    return shown;
                },
                shown -> (shown.status() == 404
                                || (shown.status() == 200
                                        && shown.list("attachments").isEmpty()))
                        && (!storage.exists(volume.id())
                                || storage.attachedTo(volume.id()).isEmpty()));
    }

    /** As the runbook says, and only where no host's report can have told berth of the controller's publish. */
    private void detachStrays(TestVolume volume) {
        if (!storage.exists(volume.id())
                || storage.attachedTo(volume.id()).isEmpty()
                || !api.get("").text("state").equals("ready")) {
            return;
        }
        ensureRecorded(volume);
        boolean reachedNoHost = storage.attachedTo(volume.id()).stream()
                .allMatch(host -> volume.steps().stream()
                        .filter(step -> step.endsWith(" " + host))
                        .reduce((earlier, later) -> later)
                        .equals(Optional.of(Rpc.CONTROLLER_PUBLISH + " " + host)));
        if (reachedNoHost || forgotten.contains(volume.id())) {
            api.post("/gc" + WAIT + "&strays=detach").list("findings").stream()
                    .filter(finding -> finding.path("kind").asText().equals("stray")
                            && finding.path("repaired").asBoolean())
                    .forEach(finding -> chaos.tally().count(Group.CHECKS, "stray detached on request"));
        }
    }

    /** Registers a volume that was created since the copy and that no host held, as the recovery's report advises. */
    private void ensureRecorded(TestVolume volume) {
        if (api.get(volume.route()).status() == 404 && storage.exists(volume.id())) {
            forgotten.add(volume.id());
            requests.counted("register again", volume.put(WAIT, identity(volume)));
        }
    }

    private void destroy(TestVolume volume) {
        until(
                "destroy",
                volume,
                () -> {
                    detachAll(volume);
                    ensureRecorded(volume);
                    return api.delete(volume.route() + WAIT + "&destroy=true");
                },
                answer -> answer.status() == 200 && !storage.exists(volume.id()));
    }

    /** The members that register the volume, should berth have forgotten it. */
    private String identity(TestVolume volume) {
        return "'externalId':'" + storage.externalId(volume.id()) + "','context':"
                + JSON.valueToTree(storage.context(volume.id()));
    }

    private void until(String what, TestVolume volume, Supplier<RawResponse> request) {
        until(what, volume, request, answer -> answer.status() == 200);
    }

    private void until(String what, TestVolume volume, Supplier<RawResponse> request, Predicate<RawResponse> done) {
        Instant giveUp = Instant.now().plus(ChaosRun.STUCK_AFTER);
        for (RawResponse answer = request.get(); !done.test(answer); answer = request.get()) {
            RawResponse last = answer;
            TenantRequests.pauseOrGiveUp(giveUp, () -> what + " of " + volume.id() + ": " + last);
        }
    }
}
