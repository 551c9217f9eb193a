package berth.workflows.volume.rules;

import berth.model.csi.Capacity;
import berth.model.id.AttachmentName;
import berth.model.id.CsiNodeId;
import berth.model.id.NodeId;
import berth.model.id.VolumeId;
import berth.model.problem.ProblemCode;
import berth.model.report.AuditReport;
import berth.model.report.RecoveryEntry;
import berth.workflows.effect.Effect;
import berth.workflows.effect.Fact;
import berth.workflows.effect.RetryTrigger;
import berth.workflows.entity.Change;
import berth.workflows.entity.Phase;
import berth.workflows.info.ClusterContext;
import berth.workflows.info.ClusterSettings;
import berth.workflows.info.ControllerInfo;
import berth.workflows.info.MountFinding;
import berth.workflows.info.NodeInfo;
import berth.workflows.message.NodeUpdate;
import berth.workflows.volume.plan.PlacementRules;
import berth.workflows.volume.request.AdoptRequest;
import berth.workflows.volume.request.Drift;
import berth.workflows.volume.state.NodePlacement;
import berth.workflows.volume.state.VolumeState;
import berth.workflows.volume.state.VolumeUsage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What a volume hears of its nodes, its controller and its storage. Most of it turns YES to MAYBE, or ends a wait. */
public final class VolumeEvents {
    private final VolumeState state;
    private final Instant now;

    VolumeEvents(VolumeState state, Instant now) {
        this.state = state;
        this.now = now;
    }

    public void nodeChanged(NodeUpdate update) {
        if (update.context() != null) {
            state.learn(update.context(), now);
        }
        state.placementOn(update.info().node()).ifPresent(placement -> {
            learn(placement, update.info());
            placement.slotGranted(update.slotFor());
        });
    }

    public void controllerChanged(ControllerInfo info) {
        state.stopAwaitingController();
        state.learn(state.context().with(info), now);
    }

    public void settingsChanged(ClusterSettings settings) {
        state.learn(new ClusterContext(settings, state.controller()), now);
    }

    /** Makes every waiting or parked step, and every waiting Signal, due. */
    public void retryNow() {
        state.retries().atController(RetryTrigger.RENEWED, now);
        state.placements().forEach(placement -> state.retries().on(placement, RetryTrigger.RENEWED, now));
        state.outbox().retryNow(now);
        state.revert().exchange().retryNow(now);
        if (state.rules().has(Change.AWAIT_CONTROLLER_AGAIN)) {
            state.stopAwaitingController();
        }
    }

    public void mountChecked(NodeId node, AttachmentName name, MountFinding finding) {
        state.attachments().stream()
                .filter(each ->
                        each.name().equals(name) && each.node().equals(node) && each.wanted() && each.admitted())
                .forEach(each -> each.health().found(finding, now));
    }

    /** All that a 0.1.0 worker reports. */
    public void mountLost(NodeId node, AttachmentName name) {
        state.attachments().stream()
                .filter(each -> each.name().equals(name)
                        && each.node().equals(node)
                        && each.target().done())
                .forEach(each -> {
                    each.target().doubt();
                    state.placementOf(each).stage().doubt();
                    state.note("The mount of " + name + " vanished", node, null, now);
                });
    }

    public void checkReport(AdoptRequest.HostReport report) {
        new HostAdoption(state, report, now).check();
    }

    /** Returns what it changed. */
    public List<RecoveryEntry> hostReported(AdoptRequest.HostReport report) {
        return new HostAdoption(state, report, now).run();
    }

    /** The storage lists it at that size, after a restore of older records. */
    public void foundLarger(long bytes) {
        if (state.phase() == Phase.READY) {
            long most = state.spec().capacity().max();
            state.storage()
                    .foundLarger(
                            new Capacity(bytes, most < bytes ? 0 : most),
                            bytes,
                            state.controller().nodesExpand());
        }
    }

    public void checkSuperseded() {
        if (state.runningSteps().findAny().isPresent()) {
            throw ProblemCode.STALE_REQUEST.refusal("A step of volume %s is still running. Report again.", state.id());
        }
    }

    /** A host holds its disk as a newer volume, so it was deleted since. Any undo of its own would hit that volume. */
    public void superseded(VolumeId by) {
        for (NodePlacement placement : state.placements()) {
            Stream.of(placement.controller(), placement.stage()).forEach(effect -> effect.set(Fact.NO));
        }
        List.copyOf(state.attachments()).forEach(state::remove);
        state.storage().superseded();
        state.note("Its disk now belongs to volume " + by, null, null, now);
    }

    /** Checks a listing against the state, which alone knows what has happened since, and starts the repairs. */
    public List<AuditReport.Finding> drifted(Drift drift) {
        if (state.phase() != Phase.READY
                || state.revert().exchange().owed()
                || state.revert().isSpare()) {
            return List.of();
        }
        List<AuditReport.Finding> findings = new ArrayList<>();
        Set<CsiNodeId> strays = new TreeSet<>(drift.attachedTo());
        strays.removeAll(new VolumeUsage(state).publishedTo());
        for (NodePlacement placement : state.placements()) {
            CsiNodeId host = placement.publishedAs();
            if (placement.controllerCalledAfter(drift.listedAt())) {
                placement.info().csiNodeId().ifPresent(strays::remove);
            } else if (host != null
                    && placement.controller().done()
                    && !drift.attachedTo().contains(host)
                    && !state.wantedOn(placement).isEmpty()) {
                placement.controller().doubt();
                state.note("The storage has lost the attachment to " + host, placement.node(), null, now);
                findings.add(new AuditReport.Finding(AuditReport.Kind.MISSING, state.id(), host, true));
            }
        }
        strays.forEach(host -> findings.add(
                new AuditReport.Finding(AuditReport.Kind.STRAY, state.id(), host, detachStray(host, drift))));
        return findings;
    }

    void learn(NodePlacement placement, NodeInfo info) {
        NodeInfo before = placement.info();
        if (info.version() <= before.version()) {
            return;
        }
        placement.nodeChanged(info);
        if (!Objects.equals(info.orderedAt(), before.orderedAt())) {
            state.retries().heldOn(placement, now);
        }
        if (!info.bootId().equals(before.bootId())) {
            state.booted(placement, info.bootId(), now);
        }
        CsiNodeId publishedAs = placement.publishedAs();
        boolean replaced = publishedAs != null
                && info.csiNodeId()
                        .filter(current -> !current.equals(publishedAs))
                        .isPresent();
        // A new ID with no live mounts means a new machine, and the disk is still attached to the old one.
        if (replaced
                && !placement.onFormerHost()
                && !placement.rebuilding()
                && state.mountEffects(placement).noneMatch(Effect::done)) {
            placement.rebuild();
            state.note("The node has a new CSI node ID, so the volume is attached afresh", placement.node(), null, now);
        }
        info.triggerSince(before).ifPresent(trigger -> state.retries().on(placement, trigger, now));
    }

    /** False unless the host is one of those to detach from, and the volume has no business there. */
    private boolean detachStray(CsiNodeId host, Drift drift) {
        for (NodeInfo node : drift.detachFrom()) {
            if (!node.csiNodeId().equals(Optional.of(host))) {
                continue;
            }
            NodePlacement placement = state.place(node);
            if (placement.terms() == null && state.admittedOn(placement).isEmpty()) {
                placement.adoptStray(PlacementRules.strayTerms(state, node));
                state.note("Detaching a stray from " + host, placement.node(), null, now);
                return true;
            }
        }
        return false;
    }
}
