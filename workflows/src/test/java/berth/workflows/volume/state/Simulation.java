package berth.workflows.volume.state;

import berth.model.csi.AccessMode;
import berth.model.csi.Feature;
import berth.model.id.AttachmentName;
import berth.model.id.NodeId;
import berth.model.id.OwnerName;
import berth.workflows.entity.Entity;
import berth.workflows.info.ClusterContext;
import berth.workflows.message.Message;
import berth.workflows.message.OwnerClaim;
import berth.workflows.node.rules.NodeReport;
import berth.workflows.node.rules.NodeState;
import berth.workflows.owner.rules.OwnerState;
import berth.workflows.progress.Observation;
import berth.workflows.progress.WaitingFor;
import berth.workflows.volume.view.AttachmentView;
import berth.workflows.volume.view.VolumeView;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One seeded schedule: the real volume, node and owner machines, a strict storage, and everything that can go wrong
 * between them. It throws {@link AssertionError} at the first broken promise.
 */
final class Simulation {
    static final OwnerName OWNER = new OwnerName("job");

    private static final Duration LONG_ENOUGH = Duration.ofMinutes(12);
    private static final int MISHAPS = 40;

    final Agenda agenda;
    final List<SimulatedHost> hosts =
            Stream.of("n1", "n2", "n3").map(SimulatedHost::new).toList();
    final Map<NodeId, SimulatedWorkflow<NodeState>> nodes = new TreeMap<>();
    final SimulatedStorage storage;
    final SimulatedWorkflow<Volume> volume;
    final ClusterContext surroundings;
    final boolean publishes;
    final boolean terminates;
    SimulatedWorkflow<OwnerState> owner;

    private final SimulatedWorkers workers;
    private final Planner planner;
    private final boolean stages;
    private final int maxVolumes;

    Simulation(long seed, Planner planner) {
        this.planner = planner;
        agenda = new Agenda(seed);
        AccessMode mode =
                agenda.chance(0.4) ? AccessMode.SINGLE_NODE_WRITER : agenda.oneOf(List.of(AccessMode.values()));
        publishes = agenda.chance(0.8);
        stages = agenda.chance(0.8);
        terminates = agenda.chance(0.2);
        maxVolumes = agenda.chance(0.3) ? 1 : 0;
        agenda.log("seed " + seed + ": " + mode + (publishes ? ", publishes" : "") + (stages ? ", stages" : ""));
        surroundings = publishes
                ? VolumeSamples.surroundings(Feature.PUBLISH_UNPUBLISH_VOLUME, Feature.PUBLISH_READONLY)
                : VolumeSamples.surroundings();
        storage = new SimulatedStorage(agenda, hosts, mode, publishes, stages, this::inUse);
        workers = new SimulatedWorkers(agenda, storage, this::host);
        volume = workflow(
                planned(Volume.create(
                        VolumeSamples.definition(
                                VolumeSamples.spec(VolumeSamples.EXTERNAL, null, mode), surroundings, agenda.now()),
                        agenda.now())),
                terminates);
        volume.afterEachTurn = this::checkReasons;
        owner = workflow(new OwnerState(VolumeSamples.CLUSTER, OWNER), false);
        for (SimulatedHost host : hosts) {
            nodes.put(host.name, workflow(new NodeState(VolumeSamples.CLUSTER, host.name), false));
            report(host);
        }
    }

    void run() {
        Mishaps mishaps = new Mishaps(this);
        volume.apply((entity, now) -> {});
        workers.faultRate = agenda.oneOf(List.of(0.0, 0.1, 0.3));
        for (int i = 0; i < MISHAPS; i++) {
            mishaps.next();
            agenda.runFor(Duration.ofMillis(agenda.below(agenda.oneOf(List.of(300, 2_000, 15_000)))));
        }
        workers.faultRate = 0;
        agenda.runFor(Duration.ofSeconds(45));
        mishaps.mendAll();
        agenda.runFor(LONG_ENOUGH);
        mishaps.audit();
        agenda.runFor(LONG_ENOUGH);
        checkSettled();

        view().attachments().forEach(each -> mishaps.detach(each.name()));
        agenda.runFor(LONG_ENOUGH);
        agenda.check(view().attachments().isEmpty(), "stuck: " + view().attachments());
        agenda.check(
                storage.untouched(),
                "leaked: attached to " + storage.attached + ", mounted on "
                        + hosts.stream()
                                .filter(SimulatedHost::hasMounts)
                                .map(host -> host.name)
                                .toList());
        agenda.check(
                nodes.values().stream().allMatch(node -> node.entity.claims().isEmpty() && !node.entity.fenced()),
                "leaked: a claim or a fence");
    }

    VolumeView view() {
        return volume.entity.memo().view(Observation.at(agenda.now()));
    }

    SimulatedHost host(NodeId name) {
        return hosts.stream().filter(host -> host.name.equals(name)).findFirst().orElseThrow();
    }

    void report(SimulatedHost host) {
        Feature[] features = stages ? new Feature[] {Feature.STAGE_UNSTAGE_VOLUME} : new Feature[0];
        NodeReport report = new NodeReport(
                "worker",
                "/data",
                host.bootId(),
                host.presentSince,
                Map.of(VolumeSamples.PLUGIN, VolumeSamples.nodePlugin(host.csiId.value(), maxVolumes, features)));
        nodes.get(host.name).apply((node, now) -> node.reported(report, now));
    }

    /** An owner that has ended is started again by its next request. */
    SimulatedWorkflow<OwnerState> livingOwner() {
        owner = owner.entity.ended() ? workflow(new OwnerState(VolumeSamples.CLUSTER, OWNER), false) : owner;
        return owner;
    }

    Volume planned(Volume entity) {
        entity.planner = planner;
        return entity;
    }

    private <E extends Entity> SimulatedWorkflow<E> workflow(E entity, boolean keepsMemo) {
        return new SimulatedWorkflow<>(entity, agenda, workers, this::deliver, keepsMemo);
    }

    private void deliver(Message notice) {
        if (notice instanceof Message.ClaimNode n) {
            nodes.get(n.node()).apply((node, now) -> node.claimed(n.claim()));
        } else if (notice instanceof Message.LeaveNode n) {
            nodes.get(n.node()).apply((node, now) -> node.left(n.volume(), n.forced()));
        } else if (notice instanceof Message.HandOverDebt n) {
            agenda.log(n.node() + " takes over a debt");
            nodes.get(n.node()).apply((node, now) -> node.owe(n.debt()));
        } else if (notice instanceof Message.TellVolume n) {
            agenda.log("hears that " + n.news().info().node() + " is "
                    + n.news().info().standing() + " in " + n.news().info().bootId());
            volume.apply((entity, now) -> entity.news(now).nodeChanged(n.news()));
        } else if (notice instanceof Message.Release n) {
            volume.apply((entity, now) -> entity.requests(now).release(n));
        } else if (notice instanceof Message.LeaveOwner n) {
            owner.apply((entity, now) -> entity.left(n.uid()));
        } else if (notice instanceof Message.RemindOwner n) {
            owner.apply((entity, now) -> entity.remind(n.uid()));
        }
    }

    private boolean inUse(NodeId node, AttachmentName name) {
        return volume.entity.state.attachments.stream()
                .anyMatch(each ->
                        each.ready && each.name.equals(name) && each.spec.node().equals(node));
    }

    /** Whatever is unfinished has a call out, or says why not. */
    private void checkReasons() {
        VolumeState state = volume.entity.state;
        for (Attachment each : state.attachments) {
            boolean unfinished = each.leaving() || (each.wanted() && !each.ready);
            if (unfinished
                    && state.laneOf(each).flight == null
                    && new VolumeViews(state, Observation.at(agenda.now()))
                                    .progress(each)
                                    .waitingFor()
                            == null) {
                agenda.check(false, "stuck with no reason: " + each);
            }
        }
    }

    private void checkSettled() {
        List<AttachmentView> attachments = view().attachments();
        boolean held = attachments.stream().anyMatch(each -> each.state() == AttachmentView.State.ATTACHED);
        for (AttachmentView each : attachments) {
            SimulatedHost host = host(each.spec().node());
            boolean settled = switch (each.state()) {
                case ATTACHED ->
                    host.targets.containsKey(each.name()) && (!publishes || storage.attached.contains(host.csiId));
                case ATTACHING -> held && each.progress().waitingFor() == WaitingFor.VOLUME;
                case FAILED -> true;
                default -> false;
            };
            agenda.check(settled, "stuck, or not what it says: " + each);
        }
        Set<String> claimed =
                owner.entity.view().attachments().stream().map(OwnerClaim::uid).collect(Collectors.toSet());
        agenda.check(
                attachments.stream().allMatch(each -> each.spec().owner() == null || claimed.contains(each.uid())),
                "an attachment has outlived its owner");
    }
}
