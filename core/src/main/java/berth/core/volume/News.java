package berth.core.volume;

import berth.core.ClusterSettings;
import berth.core.id.AttachmentName;
import berth.core.id.CsiNodeId;
import berth.core.id.NodeId;
import berth.core.node.NodeInfo;
import berth.core.node.NodeNews;
import berth.core.plugin.ControllerInfo;
import berth.core.plugin.Surroundings;
import berth.core.step.Effect;
import berth.core.step.Fact;
import berth.core.step.Flight;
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
import org.jspecify.annotations.Nullable;

/** What news does to a volume. Mostly it turns YES to MAYBE, or cuts a wait short. */
public final class News {
    private final Volume volume;
    private final VolumeState state;
    private final Instant now;

    News(Volume volume, Instant now) {
        this.volume = volume;
        this.state = volume.state;
        this.now = now;
    }

    public void nodeChanged(NodeNews news) {
        Lane lane = state.lanes.get(news.info().node());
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
        learn(new Surroundings(settings, state.controller()));
    }

    /** Makes every waiting or parked step due. */
    public void retryNow() {
        wakeController(Wake.RENEWED);
        state.lanes.values().forEach(lane -> wakeNode(lane, Wake.RENEWED));
    }

    void learn(Surroundings news) {
        Surroundings before = state.surroundings;
        state.surroundings = before.merge(news);
        if (state.controller().version() > before.controller().version()) {
            wakeController(state.controller().wakeSince(before.controller()));
            volume.changed();
        }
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
        info.wakeSince(before).ifPresent(wake -> wakeNode(lane, wake));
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
        wakeNode(lane, Wake.RENEWED);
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

    private void wakeNode(Lane lane, Wake wake) {
        state.nodeEffects(lane).forEach(effect -> effect.wake(wake, now));
        lane.flight = woken(lane.flight, StepKind.Side.NODE, wake);
    }

    private void wakeController(Wake wake) {
        state.controllerEffects().forEach(effect -> effect.wake(wake, now));
        state.lanes.values().forEach(lane -> lane.flight = woken(lane.flight, StepKind.Side.CONTROLLER, wake));
        state.storage.flight = woken(state.storage.flight, StepKind.Side.CONTROLLER, wake);
    }

    private static @Nullable Flight woken(@Nullable Flight flight, StepKind.Side side, Wake wake) {
        return flight != null && flight.kind().side() == side ? flight.woken(wake) : flight;
    }
}
