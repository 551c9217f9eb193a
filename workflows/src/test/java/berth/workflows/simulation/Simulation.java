package berth.workflows.simulation;

import berth.model.csi.AccessMode;
import berth.model.csi.Feature;
import berth.model.id.AttachmentName;
import berth.model.id.NodeId;
import berth.model.id.OwnerName;
import berth.workflows.VolumeSamples;
import berth.workflows.entity.Change;
import berth.workflows.entity.Entity;
import berth.workflows.entity.Rules;
import berth.workflows.info.ClusterContext;
import berth.workflows.message.Message;
import berth.workflows.message.NodeClaim;
import berth.workflows.message.NodeUpdate;
import berth.workflows.message.OwnerClaim;
import berth.workflows.node.rules.NodeReport;
import berth.workflows.node.rules.NodeState;
import berth.workflows.owner.rules.OwnerState;
import berth.workflows.progress.Observation;
import berth.workflows.progress.WaitingFor;
import berth.workflows.volume.plan.Planner;
import berth.workflows.volume.rules.Volume;
import berth.workflows.volume.state.Attachment;
import berth.workflows.volume.state.NodeInputs;
import berth.workflows.volume.state.NodePlacement;
import berth.workflows.volume.state.VolumeState;
import berth.workflows.volume.view.AttachmentView;
import berth.workflows.volume.view.VolumeView;
import berth.workflows.volume.view.VolumeViews;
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
    private static final int EVENTS = 40;

    final Agenda agenda;
    final List<SimulatedHost> hosts =
            Stream.of("n1", "n2", "n3").map(SimulatedHost::new).toList();
    final Map<NodeId, SimulatedWorkflow<NodeState>> nodes = new TreeMap<>();
    final SimulatedStorage storage;
    final SimulatedWorkflow<Volume> volume;
    final ClusterContext context;
    final boolean publishes;
    final boolean terminates;
    SimulatedWorkflow<OwnerState> owner;

    private final SimulatedWorkers workers;
    final Planner planner;
    private final int upgradeAt;
    private final boolean stages;
    private final int maxVolumes;
    private Rules deployed;
    private boolean losesSignalsUnderAnyRules;

    Simulation(long seed, Planner planner, Deployment deployment) {
        this.planner = planner;
        agenda = new Agenda(seed);
        deployed = deployment.atStart(seed);
        upgradeAt = deployment == Deployment.UPGRADED_IN_MID_RUN ? agenda.below(EVENTS) : -1;
        AccessMode mode =
                agenda.chance(0.4) ? AccessMode.SINGLE_NODE_WRITER : agenda.oneOf(List.of(AccessMode.values()));
        publishes = agenda.chance(0.8);
        stages = agenda.chance(0.8);
        terminates = agenda.chance(0.2);
        maxVolumes = agenda.chance(0.3) ? 1 : 0;
        agenda.log("seed " + seed + ": " + mode + (publishes ? ", publishes" : "") + (stages ? ", stages" : ""));
        context = publishes
                ? VolumeSamples.context(Feature.PUBLISH_UNPUBLISH_VOLUME, Feature.PUBLISH_READONLY)
                : VolumeSamples.context();
        storage = new SimulatedStorage(agenda, hosts, mode, publishes, stages, this::inUse);
        workers = new SimulatedWorkers(agenda, storage, this::host);
        storage.strict = deployment == Deployment.LATEST_RULES;
        workers.afterCall = this::watch;
        workers.claims = this::claimsOn;
        volume = workflow(
                new Volume(
                        VolumeState.askedFor(
                                VolumeSamples.definition(
                                        VolumeSamples.spec(VolumeSamples.EXTERNAL, null, mode), context, agenda.now()),
                                agenda.now()),
                        planner),
                terminates);
        volume.afterEachTurn = this::checkReasons;
        owner = workflow(new OwnerState(VolumeSamples.CLUSTER, OWNER), false);
        for (SimulatedHost host : hosts) {
            nodes.put(host.name, workflow(new NodeState(VolumeSamples.CLUSTER, host.name), terminates));
            report(host);
        }
    }

    void run() {
        RandomEvents events = new RandomEvents(this);
        volume.apply((entity, now) -> {});
        workers.faultRate = agenda.oneOf(List.of(0.0, 0.1, 0.3));
        for (int i = 0; i < EVENTS; i++) {
            deployed = i == upgradeAt ? Rules.LATEST : deployed;
            events.next();
            agenda.runFor(Duration.ofMillis(agenda.below(agenda.oneOf(List.of(300, 2_000, 15_000)))));
        }
        workers.faultRate = 0;
        agenda.runFor(Duration.ofSeconds(45));
        events.mendAll();
        agenda.runFor(LONG_ENOUGH);
        events.audit();
        agenda.runFor(LONG_ENOUGH);
        checkSettled();

        view().attachments().forEach(each -> events.detach(each.name()));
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
        return new VolumeViews(volume.entity.memo(), Observation.at(agenda.now())).volume();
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
                Map.of(VolumeSamples.PLUGIN, VolumeSamples.nodePlugin(host.csiId.value(), maxVolumes, features)),
                true,
                List.of());
        nodes.get(host.name).apply((node, now) -> node.reported(report, now));
    }

    /** Its worker checks its mounts within moments, and its reports keep their order. */
    void watch(SimulatedHost host) {
        agenda.within(Duration.ofSeconds(2), () -> {
            if (host.workerUp && believesHosts()) {
                host.watch((name, finding) -> {
                    agenda.log("mount " + name + " on " + host.name + " is found " + finding);
                    volume.apply((entity, now) -> entity.events(now).mountChecked(host.name, name, finding));
                });
            }
        });
    }

    /** Its workflow is gone with all that it knew, and its worker starts another. */
    void loseNodeWorkflow(SimulatedHost host) {
        nodes.put(host.name, workflow(new NodeState(VolumeSamples.CLUSTER, host.name), terminates))
                .stop();
        report(host);
    }

    /** Older rules make no promise once a host changes behind their back. */
    boolean believesHosts() {
        return deployed.has(Change.RESEND_EARLIER_STEPS);
    }

    private List<NodeClaim> claimsOn(NodeId node) {
        return volume.entity.memo().placementOn(node).map(NodePlacement::claim).stream()
                .toList();
    }

    /** An owner that has ended is started again by its next request. */
    SimulatedWorkflow<OwnerState> livingOwner() {
        owner = owner.entity.ended() ? workflow(new OwnerState(VolumeSamples.CLUSTER, OWNER), false) : owner;
        return owner;
    }

    Simulation losingSignalsUnderAnyRules() {
        losesSignalsUnderAnyRules = true;
        return this;
    }

    /** Older rules make no promise once a Signal is lost. */
    boolean signalsAreRetried() {
        return losesSignalsUnderAnyRules || volume.entity.memo().rules().has(Change.RETRY_SIGNALS);
    }

    private <E extends Entity> SimulatedWorkflow<E> workflow(E entity, boolean keepsMemo) {
        return new SimulatedWorkflow<>(entity, agenda, workers, () -> deployed, this::deliver, keepsMemo);
    }

    private boolean deliver(Entity sender, Message message) {
        if (signalsAreRetried() && agenda.chance(workers.faultRate / 2)) {
            agenda.log("a Signal fails: " + message.getClass().getSimpleName());
            return false;
        }
        if (message instanceof Message.ClaimNode n) {
            nodes.get(n.node()).apply((node, now) -> node.claimed(n.claim(), now));
        } else if (message instanceof Message.LeaveNode n) {
            nodes.get(n.node()).apply((node, now) -> node.left(n.volume(), n.forced()));
        } else if (message instanceof Message.DeferCleanup n) {
            agenda.log(n.node() + " takes over a clean-up");
            nodes.get(n.node()).apply((node, now) -> node.defer(n.cleanup()));
        } else if (message instanceof Message.NodeChanged n) {
            NodeUpdate update = ((NodeState) sender).updateFor(n);
            agenda.log("hears that " + update.info().node() + " is "
                    + update.info().standing() + " in " + update.info().bootId());
            volume.apply((entity, now) -> entity.events(now).nodeChanged(update));
        } else if (message instanceof Message.Release n) {
            volume.apply((entity, now) -> entity.requests(now).release(n));
        } else if (message instanceof Message.LeaveOwner n) {
            owner.apply((entity, now) -> entity.left(n.uid()));
        } else if (message instanceof Message.RemindOwner n) {
            owner.apply((entity, now) -> entity.remind(n.uid()));
        }
        return true;
    }

    private boolean inUse(NodeId node, AttachmentName name) {
        return volume.entity.memo().attachments().stream()
                .anyMatch(each -> each.ready()
                        && each.name().equals(name)
                        && each.spec().node().equals(node));
    }

    /** Whatever is unfinished has a call out, or says why not. No host takes the records for older than its own. */
    private void checkReasons() {
        VolumeState state = volume.entity.memo();
        hosts.forEach(host -> agenda.check(
                host.mark == null || new NodeInputs(state).knows(host.name, host.mark, null),
                "the records do not know the last step on " + host.name));
        for (Attachment each : state.attachments()) {
            boolean unfinished = each.leaving() || (each.wanted() && !each.ready());
            if (unfinished
                    && state.placementOf(each).running() == null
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
                    host.targets.containsKey(each.name())
                            && !host.dead.contains(each.name())
                            && each.condition() == null
                            && (!publishes || storage.attached.contains(host.csiId));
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
