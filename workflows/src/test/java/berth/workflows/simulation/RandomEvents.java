package berth.workflows.simulation;

import berth.model.id.AttachmentName;
import berth.model.problem.Refusal;
import berth.model.spec.AttachmentOptions;
import berth.workflows.VolumeSamples;
import berth.workflows.info.NodeInfo;
import berth.workflows.message.OwnerClaim;
import berth.workflows.message.Stamp;
import berth.workflows.node.rules.NodeState;
import berth.workflows.volume.request.AttachRequest;
import berth.workflows.volume.request.DetachRequest;
import berth.workflows.volume.request.Drift;
import berth.workflows.volume.rules.Volume;
import berth.workflows.volume.state.VolumeState;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** What users, operators and hosts do during a {@link Simulation}. */
final class RandomEvents {
    private static final List<AttachmentName> NAMES =
            Stream.of("a", "b", "c").map(AttachmentName::new).toList();

    private final Simulation world;
    private final Agenda agenda;
    private final Map<AttachmentName, Instant> lastDetach = new HashMap<>();
    private int requests;

    RandomEvents(Simulation world) {
        this.world = world;
        this.agenda = world.agenda;
    }

    void next() {
        SimulatedHost host = agenda.oneOf(world.hosts);
        switch (agenda.below(24)) {
            case 0, 1, 2, 3, 4, 5, 6, 7 -> attach(agenda.oneOf(NAMES), host);
            case 8, 9, 10, 11 -> detach(agenda.oneOf(NAMES));
            case 12 -> order(host, "drain", (node, now) -> node.drain(agenda.chance(0.4), now));
            case 13 -> stopWorker(host);
            case 14, 15 -> startWorker(host);
            case 16 -> reboot(host);
            case 17 -> fence(host);
            case 18 -> unfence(host);
            case 19 ->
                world.livingOwner().apply((owner, now) -> {
                    agenda.log("owner released, or leased");
                    if (agenda.chance(0.5)) {
                        owner.release(stamp());
                    } else {
                        owner.renew(Duration.ofSeconds(5), now);
                    }
                });
            case 20 -> loseMount(host);
            case 21 -> drift(host);
            case 22 -> audit();
            default -> terminate();
        }
    }

    void detach(AttachmentName name) {
        agenda.log("detach " + name);
        lastDetach.put(name, agenda.now());
        world.volume.apply((volume, now) -> volume.requests(now).detach(new DetachRequest(name, null, stamp())));
    }

    void audit() {
        agenda.log("gc");
        List<NodeInfo> nodes = world.nodes.values().stream()
                .map(node -> node.entity.infoFor(VolumeSamples.PLUGIN))
                .toList();
        Drift listing = new Drift(world.storage.attached, agenda.now(), nodes);
        world.nodes.values().forEach(node -> node.apply(NodeState::retryNow));
        world.volume.apply((v, now) -> v.events(now).retryNow());
        agenda.within(
                Duration.ofSeconds(3),
                () -> world.volume.apply((volume, now) ->
                        agenda.log("findings " + volume.events(now).drifted(listing))));
    }

    void mendAll() {
        for (SimulatedHost host : world.hosts) {
            startWorker(host);
            order(host, "undrain", (node, now) -> node.drain(false, now));
            unfence(host);
        }
        audit();
    }

    /** The request carries the node as the API saw it, and may be delivered long after it was sent. */
    private void attach(AttachmentName name, SimulatedHost host) {
        AttachmentOptions options = new AttachmentOptions(
                host.name,
                agenda.chance(0.3) ? true : null,
                agenda.chance(0.3) ? Simulation.OWNER : null,
                agenda.chance(0.5),
                agenda.chance(0.2) ? Duration.ofSeconds(3) : null,
                null,
                null);
        AttachRequest request = new AttachRequest(
                name,
                "uid-" + ++requests,
                options,
                VolumeSamples.PLUGIN,
                world.nodes.get(host.name).entity.infoFor(VolumeSamples.PLUGIN),
                world.context,
                stamp());
        if (options.owner() != null) {
            world.livingOwner()
                    .apply((owner, now) ->
                            owner.claim(new OwnerClaim(request.uid(), VolumeSamples.DB, name, host.name)));
        }
        // A terminated run takes the Updates that were waiting for it along.
        Volume addressee = world.volume.entity;
        agenda.within(
                Duration.ofMillis(agenda.chance(0.15) ? 14_000 : 20),
                () -> world.volume.apply((volume, now) -> {
                    try {
                        volume.requests(now).checkAttach(request);
                    } catch (Refusal refused) {
                        return;
                    }
                    if (volume == addressee) {
                        agenda.check(
                                !lastDetach
                                        .getOrDefault(name, Instant.MIN)
                                        .isAfter(request.stamp().sentAt()),
                                "an attach outlived the detach that followed it");
                        agenda.log("attach " + name + " on " + host.name + " as "
                                + volume.requests(now).attach(request).uid());
                    }
                }));
    }

    private void stopWorker(SimulatedHost host) {
        agenda.log("worker of " + host.name + " stops");
        host.workerUp = false;
    }

    private void startWorker(SimulatedHost host) {
        agenda.log("worker of " + host.name + " starts");
        host.workerUp = true;
        host.presentSince = agenda.now();
        world.report(host);
    }

    private void reboot(SimulatedHost host) {
        agenda.log(host.name + " reboots");
        host.reboot();
        // Its worker may take steps before its report is heard.
        agenda.within(Duration.ofSeconds(2), () -> startWorker(host));
    }

    private void fence(SimulatedHost host) {
        host.cutOff = true;
        host.workerUp &= agenda.chance(0.3);
        order(host, "fence", NodeState::fence);
    }

    private void unfence(SimulatedHost host) {
        order(host, "unfence", NodeState::liftFence);
        SimulatedWorkflow<NodeState> node = world.nodes.get(host.name);
        node.afterEachTurn = () -> host.cutOff &= node.entity.fenced() || host.hasMounts();
    }

    private void loseMount(SimulatedHost host) {
        AttachmentName name = agenda.oneOf(NAMES);
        if (host.targets.remove(name) != null) {
            agenda.log("mount " + name + " vanishes from " + host.name);
            agenda.within(
                    Duration.ofSeconds(2),
                    () -> world.volume.apply((volume, now) -> volume.events(now).mountLost(host.name, name)));
        }
    }

    private void drift(SimulatedHost host) {
        if (world.publishes && !world.storage.attached.remove(host.csiId)) {
            world.storage.attached.add(host.csiId);
            world.storage.strays.add(host.csiId);
        }
        agenda.log("the storage drifts for " + host.name);
        host.drifted = true;
    }

    private void terminate() {
        if (world.terminates && world.signalsAreRetried()) {
            agenda.log("terminated and recovered");
            world.volume.restartFromMemo(VolumeState.class, memo -> new Volume(memo, world.planner));
        }
    }

    private void order(SimulatedHost host, String what, BiConsumer<NodeState, Instant> order) {
        agenda.log(what + " " + host.name);
        world.nodes.get(host.name).apply(order);
    }

    private Stamp stamp() {
        return new Stamp("test", agenda.now());
    }
}
