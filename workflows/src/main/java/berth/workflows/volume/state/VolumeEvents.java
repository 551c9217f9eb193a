package berth.workflows.volume.state;

import berth.model.id.AttachmentName;
import berth.model.id.CsiNodeId;
import berth.model.id.NodeId;
import berth.model.report.AuditReport;
import berth.workflows.effect.Effect;
import berth.workflows.effect.Fact;
import berth.workflows.effect.RetryTrigger;
import berth.workflows.effect.RunningStep;
import berth.workflows.entity.Phase;
import berth.workflows.info.ClusterContext;
import berth.workflows.info.ClusterSettings;
import berth.workflows.info.ControllerInfo;
import berth.workflows.info.NodeInfo;
import berth.workflows.message.NodeUpdate;
import berth.workflows.step.StepKind;
import berth.workflows.volume.request.Drift;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What news does to a volume. Mostly it turns YES to MAYBE, or cuts a wait short. */
public final class VolumeEvents {
    private final Volume volume;
    private final VolumeState state;
    private final Instant now;

    VolumeEvents(Volume volume, Instant now) {
        this.volume = volume;
        this.state = volume.state;
        this.now = now;
    }

    public void nodeChanged(NodeUpdate news) {
        NodePlacement lane = state.lanes.get(news.info().node());
        if (lane != null) {
            learn(lane, news.info());
            lane.hasSlot |= lane.claim != null && lane.claim.serial() == news.slotFor();
        }
    }

    public void controllerChanged(ControllerInfo info) {
        state.awaitingController = false;
        learn(state.surroundings.with(info));
    }

    public void settingsChanged(ClusterSettings settings) {
        learn(new ClusterContext(settings, state.controller()));
    }

    /** Makes every waiting or parked step due. */
    public void retryNow() {
        wakeController(RetryTrigger.RENEWED);
        state.lanes.values().forEach(lane -> wakeNode(lane, RetryTrigger.RENEWED));
    }

    void learn(ClusterContext news) {
        ClusterContext before = state.surroundings;
        state.surroundings = before.merge(news);
        if (state.controller().version() > before.controller().version()) {
            wakeController(state.controller().wakeSince(before.controller()));
            volume.changed();
        }
    }

    void learn(NodePlacement lane, NodeInfo info) {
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
        info.wakeSince(before).ifPresent(wake -> wakeNode(lane, wake));
    }

    void booted(NodePlacement lane, String bootId) {
        if (bootId.equals(lane.bootId)) {
            return;
        }
        lane.bootId = bootId;
        if (state.mountEffects(lane).anyMatch(Effect::needsUndo)) {
            state.mountEffects(lane).forEach(Effect::doubt);
            volume.note("The node rebooted", lane.node(), null, now);
        }
        wakeNode(lane, RetryTrigger.RENEWED);
    }

    public void mountLost(NodeId node, AttachmentName name) {
        state.attachments.stream()
                .filter(each -> each.name.equals(name) && each.spec.node().equals(node) && each.target.done())
                .forEach(each -> {
                    each.target.doubt();
                    state.laneOf(each).stage.doubt();
                    volume.note("The mount of " + name + " vanished", node, null, now);
                });
    }

    /** Checks a listing against the state, which alone knows what has happened since, and starts the repairs. */
    public List<AuditReport.Finding> drifted(Drift drift) {
        if (state.phase() != Phase.READY) {
            return List.of();
        }
        List<AuditReport.Finding> findings = new ArrayList<>();
        Set<CsiNodeId> strays = new TreeSet<>(drift.attachedTo());
        strays.removeAll(state.publishedTo());
        for (NodePlacement lane : state.lanes.values()) {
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
            NodePlacement lane = state.lanes.computeIfAbsent(node.node(), unused -> new NodePlacement(node));
            if (lane.placement == null && state.admittedOn(lane).isEmpty()) {
                lane.placement = new PlacementTerms(
                        host, node.dataDir(), false, state.spec().capabilities().get(0), false);
                lane.controller.set(Fact.MAYBE);
                volume.note("Detaching a stray from " + host, lane.node(), null, now);
                return true;
            }
        }
        return false;
    }

    private void wakeNode(NodePlacement lane, RetryTrigger wake) {
        state.nodeEffects(lane).forEach(effect -> effect.wake(wake, now));
        lane.flight = woken(lane.flight, StepKind.Side.NODE, wake);
    }

    private void wakeController(RetryTrigger wake) {
        state.controllerEffects().forEach(effect -> effect.wake(wake, now));
        state.lanes.values().forEach(lane -> lane.flight = woken(lane.flight, StepKind.Side.CONTROLLER, wake));
        state.storage.flight = woken(state.storage.flight, StepKind.Side.CONTROLLER, wake);
    }

    private static @Nullable RunningStep woken(@Nullable RunningStep flight, StepKind.Side side, RetryTrigger wake) {
        return flight != null && flight.kind().side() == side ? flight.woken(wake) : flight;
    }
}
