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
import berth.workflows.volume.view.AttachmentView;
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
        switch (agenda.below(30)) {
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
            case 23, 24 -> damageMount(host);
            case 25, 26 -> toggleWorkload(host);
            case 27 -> powerCycle(host);
            case 28 -> endNodeWorkflow(host);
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
            host.workload = false;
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
        Instant askedAt = agenda.now();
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
                                !lastDetach.getOrDefault(name, Instant.MIN).isAfter(askedAt),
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
        world.watch(host);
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
        host.workload = false;
        order(host, "fence", (node, now) -> node.askToFence(true, now));
    }

    private void unfence(SimulatedHost host) {
        order(host, "unfence", NodeState::liftFence);
        SimulatedWorkflow<NodeState> node = world.nodes.get(host.name);
        node.afterEachTurn = () -> host.cutOff &= node.entity.fenced() || node.entity.fencing() || host.hasMounts();
    }

    private void loseMount(SimulatedHost host) {
        AttachmentName name = agenda.oneOf(NAMES);
        if (host.targets.remove(name) != null) {
            agenda.log("mount " + name + " vanishes from " + host.name);
            host.dead.remove(name);
            world.watch(host);
            if (!world.believesHosts()) {
                agenda.within(
                        Duration.ofSeconds(2),
                        () -> world.volume.apply(
                                (volume, now) -> volume.events(now).mountLost(host.name, name)));
            }
        }
    }

    /** A target dies, or the stage dies with all its targets, or the stage alone vanishes. */
    private void damageMount(SimulatedHost host) {
        if (!world.believesHosts() || host.targets.isEmpty()) {
            return;
        }
        int kind = host.staged ? agenda.below(3) : 0;
        agenda.log("a mount on " + host.name + " is damaged: " + kind);
        if (kind == 0) {
            host.dead.add(agenda.oneOf(List.copyOf(host.targets.keySet())));
        } else if (kind == 1) {
            host.stageDead = true;
            host.dead.addAll(host.targets.keySet());
        } else {
            host.staged = false;
            host.stageDead = false;
            host.stageLost = true;
        }
        world.watch(host);
    }

    private void toggleWorkload(SimulatedHost host) {
        boolean attached = world.view().attachments().stream()
                .anyMatch(each -> each.state() == AttachmentView.State.ATTACHED
                        && each.spec().node().equals(host.name)
                        && host.targets.containsKey(each.name()));
        host.workload = !host.workload && attached && !host.cutOff && world.believesHosts();
        agenda.log("workload on " + host.name + ": " + host.workload);
    }

    private void powerCycle(SimulatedHost host) {
        if (world.believesHosts() && world.publishes) {
            host.diskDropped |= world.storage.attached.remove(host.csiId);
            world.storage.strays.remove(host.csiId);
            agenda.log(host.name + " loses its disk");
        }
        reboot(host);
    }

    /** A fence and its clean-ups would be lost with the workflow, so only that of an open node is. */
    private void endNodeWorkflow(SimulatedHost host) {
        if (!world.terminates || !world.believesHosts()) {
            return;
        }
        if (host.cutOff || agenda.chance(0.5)) {
            agenda.log("the workflow of " + host.name + " is terminated and recovered");
            world.nodes.get(host.name).restartFromMemo(NodeState.class, memo -> memo);
        } else {
            agenda.log("the workflow of " + host.name + " is lost");
            world.loseNodeWorkflow(host);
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

    /** From one of two API processes, whose clocks differ. No request is sent again, as when its client has hung up. */
    private Stamp stamp() {
        if (!world.believesHosts()) {
            return new Stamp("test", agenda.now());
        }
        return agenda.chance(0.7)
                ? new Stamp("test", agenda.now(), "a", false)
                : new Stamp("test", agenda.now().plusMillis(1900), "b", false);
    }
}
