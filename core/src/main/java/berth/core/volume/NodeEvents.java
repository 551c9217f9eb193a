package berth.core.volume;

import berth.core.id.AttachmentName;
import berth.core.id.CsiNodeId;
import berth.core.node.NodeInfo;
import berth.core.step.Effect;
import berth.core.step.Fact;
import berth.core.step.StepKind;
import berth.core.step.Wake;
import berth.core.view.AuditReport;
import berth.core.view.Phase;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** What news of a node, or of the storage's view of it, does to a volume. Mostly it turns YES to MAYBE. */
final class NodeEvents {
    private final Volume volume;
    private final VolumeState state;
    private final Instant now;

    NodeEvents(Volume volume, Instant now) {
        this.volume = volume;
        this.state = volume.state;
        this.now = now;
    }

    void learn(Lane lane, NodeInfo info) {
        NodeInfo before = lane.info;
        if (info.version() <= before.version()) {
            return;
        }
        lane.info = info;
        volume.changed();
        if (!info.bootId().equals(before.bootId())) {
            booted(lane, info.bootId());
        }
        CsiNodeId publishedTo = lane.placement == null ? null : lane.placement.csiNodeId();
        boolean replaced = publishedTo != null
                && info.csiNodeId()
                        .filter(current -> !current.equals(publishedTo))
                        .isPresent();
        // Live mounts are left alone. Without them, the disk is attached to a machine that is gone.
        if (replaced && !lane.rebuilding && state.mountEffects(lane).noneMatch(Effect::done)) {
            lane.rebuilding = true;
            volume.note("The node has a new CSI node ID, so the volume is attached afresh", lane.node(), null, now);
        }
        info.wakeSince(before).ifPresent(wake -> volume.wake(StepKind.Side.NODE, lane, wake, now));
    }

    void booted(Lane lane, String bootId) {
        if (bootId.equals(lane.bootId)) {
            return;
        }
        lane.bootId = bootId;
        if (state.mountEffects(lane).anyMatch(Effect::needsUndo)) {
            state.mountEffects(lane).forEach(Effect::doubt);
            volume.note("The node rebooted", lane.node(), null, now);
        }
        volume.wake(StepKind.Side.NODE, lane, Wake.RENEWED, now);
    }

    void mountLost(Lane lane, AttachmentName name) {
        state.admittedOn(lane).stream()
                .filter(each -> each.name.equals(name) && each.target.done())
                .forEach(each -> {
                    each.target.doubt();
                    lane.stage.doubt();
                    volume.note("The mount of " + name + " vanished", lane.node(), null, now);
                });
    }

    /** Checks a listing against the state, which alone knows what has happened since, and starts the repairs. */
    List<AuditReport.Finding> drifted(Drift drift) {
        if (state.phase() != Phase.READY) {
            return List.of();
        }
        List<AuditReport.Finding> findings = new ArrayList<>();
        Set<CsiNodeId> strays = new TreeSet<>(drift.attachedTo());
        strays.removeAll(state.publishedTo());
        for (Lane lane : state.lanes.values()) {
            boolean outdated = lane.controllerCalledAt != null && lane.controllerCalledAt.isAfter(drift.listedAt());
            CsiNodeId host = lane.placement == null ? null : lane.placement.csiNodeId();
            lane.info.csiNodeId().filter(current -> outdated).ifPresent(strays::remove);
            if (!outdated
                    && host != null
                    && lane.controller.done()
                    && !drift.attachedTo().contains(host)
                    && !state.wantedOn(lane).isEmpty()) {
                lane.controller.doubt();
                volume.note("The storage has lost the attachment to " + host, lane.node(), null, now);
                findings.add(new AuditReport.Finding(AuditReport.Kind.MISSING, state.id, host, true));
            }
        }
        strays.forEach(host ->
                findings.add(new AuditReport.Finding(AuditReport.Kind.STRAY, state.id, host, adopt(host, drift))));
        return findings;
    }

    /** Takes a stray on as an effect that nobody wants, so that the usual rule undoes it. */
    private boolean adopt(CsiNodeId host, Drift drift) {
        for (NodeInfo node : drift.detachFrom()) {
            if (!node.csiNodeId().equals(Optional.of(host))) {
                continue;
            }
            Lane lane = state.lanes.computeIfAbsent(node.node(), unused -> new Lane(node));
            if (lane.placement == null && state.admittedOn(lane).isEmpty()) {
                lane.placement = new Placement(
                        host, node.dataDir(), false, state.spec().capabilities().get(0), false);
                lane.controller.set(Fact.MAYBE);
                volume.note("Detaching a stray from " + host, lane.node(), null, now);
                return true;
            }
        }
        return false;
    }
}
