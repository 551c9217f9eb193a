package berth.workflows.simulation;

import berth.model.csi.AccessMode;
import berth.model.csi.CsiRpc;
import berth.model.id.AttachmentName;
import berth.model.id.CsiNodeId;
import berth.model.id.NodeId;
import berth.workflows.step.Call;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;

/** One volume as a strict driver sees it. Any call that breaks CSI's order or the access mode ends the run. */
final class SimulatedStorage {
    final Set<CsiNodeId> attached = new TreeSet<>();
    /** Attachments made behind berth's back, which it cannot be blamed for. */
    final Set<CsiNodeId> strays = new TreeSet<>();

    /** Whether berth has had the rules for dead mounts, workloads and writers from the start. */
    boolean strict;

    private final Set<CsiNodeId> writable = new TreeSet<>();
    private final Agenda agenda;
    private final List<SimulatedHost> hosts;
    private final AccessMode mode;
    private final boolean publishes;
    private final boolean stages;
    private final BiFunction<NodeId, AttachmentName, Boolean> inUse;

    SimulatedStorage(
            Agenda agenda,
            List<SimulatedHost> hosts,
            AccessMode mode,
            boolean publishes,
            boolean stages,
            BiFunction<NodeId, AttachmentName, Boolean> inUse) {
        this.agenda = agenda;
        this.hosts = hosts;
        this.mode = mode;
        this.publishes = publishes;
        this.stages = stages;
        this.inUse = inUse;
    }

    void apply(CsiRpc rpc, Call call, SimulatedHost host) {
        agenda.log("  " + rpc.wireName() + " lands" + (host == null ? "" : " for " + host.name));
        switch (rpc) {
            case CONTROLLER_PUBLISH_VOLUME -> attach((Call.ControllerPublish) call, host);
            case CONTROLLER_UNPUBLISH_VOLUME -> detach(((Call.ControllerUnpublish) call).csiNodeId(), host);
            case NODE_STAGE_VOLUME -> {
                requireAttached(host);
                host.staged = true;
                host.stageLost = false;
            }
            case NODE_PUBLISH_VOLUME -> mount((Call.NodePublish) call, host);
            case NODE_UNPUBLISH_VOLUME -> {
                AttachmentName target = ((Call.NodeUnpublish) call).target();
                agenda.check(host.cutOff || !inUse.apply(host.name, target), "a disk was pulled from a workload");
                host.unpublish(target);
            }
            case NODE_UNSTAGE_VOLUME -> {
                agenda.check(host.cutOff || host.targets.isEmpty(), "out of order: unstaged while published");
                host.staged = false;
                host.stageDead = false;
                host.stageLost = false;
            }
            default -> agenda.check(rpc == CsiRpc.VALIDATE_VOLUME_CAPABILITIES, rpc + " was not expected");
        }
    }

    boolean untouched() {
        return attached.isEmpty() && hosts.stream().noneMatch(SimulatedHost::hasMounts);
    }

    private void attach(Call.ControllerPublish call, SimulatedHost host) {
        CsiNodeId id = call.csiNodeId();
        host.diskDropped = false;
        if (!call.readOnly()) {
            writable.add(id);
        }
        writable.removeIf(each -> !each.equals(id) && !attached.contains(each));
        agenda.check(
                !strict || mode != AccessMode.MULTI_NODE_SINGLE_WRITER || writable.size() <= 1,
                "two writers: published read-write to " + writable);
        agenda.check(publishes, "ControllerPublishVolume is not advertised");
        strays.remove(id);
        attached.add(id);
        agenda.check(
                mode.spansNodes()
                        || attached.stream()
                                        .filter(each -> !strays.contains(each))
                                        .count()
                                == 1,
                "two writers: attached to " + attached);
    }

    private void detach(CsiNodeId id, SimulatedHost host) {
        agenda.check(
                host.cutOff || !id.equals(host.csiId) || !host.hasMounts(),
                "out of order: detached from " + id + " while mounted there");
        agenda.check(host.cutOff || !host.workload, "a disk was pulled from a workload on " + host.name);
        writable.remove(id);
        attached.remove(id);
        strays.remove(id);
    }

    private void mount(Call.NodePublish call, SimulatedHost host) {
        requireAttached(host);
        agenda.check(!stages || host.staged || host.cutOff, "out of order: published before it was staged");
        host.publish(call.target(), !call.readOnly(), agenda.now());
        List<SimulatedHost> users = hosts.stream()
                .filter(each -> !each.cutOff && (each.workload || !each.targets.isEmpty()))
                .toList();
        agenda.check(mode.spansNodes() || users.size() <= 1, "two writers: mounted on two nodes");
        agenda.check(
                mode.sharesNode() || host.cutOff || host.targets.size() == 1, "two writers: mounted twice on one node");
        agenda.check(
                mode != AccessMode.MULTI_NODE_SINGLE_WRITER
                        || users.stream()
                                        .filter(each -> each.targets.containsValue(true))
                                        .count()
                                <= 1,
                "two writers: writable on two nodes");
    }

    private void requireAttached(SimulatedHost host) {
        agenda.check(
                !publishes || host.drifted || attached.contains(host.csiId),
                "out of order: mounted on " + host.name + " while not attached");
    }
}
