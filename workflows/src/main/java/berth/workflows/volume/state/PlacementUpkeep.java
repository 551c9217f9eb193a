package berth.workflows.volume.state;

import static java.util.Objects.requireNonNull;

import berth.model.csi.CallError;
import berth.model.csi.Code;
import berth.model.csi.Feature;
import berth.model.id.AttachmentName;
import berth.model.text.Durations;
import berth.model.text.Times;
import berth.workflows.effect.Effect;
import berth.workflows.effect.Fact;
import berth.workflows.info.NodeInfo;
import berth.workflows.message.DeferredCleanup;
import berth.workflows.message.FinishedAttachment;
import berth.workflows.message.Message;
import berth.workflows.progress.Observation;
import berth.workflows.progress.Progress;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Draws the consequences that need no call: timeouts, fences, whose turn it is, and who is done. */
final class PlacementUpkeep {
    private final Volume volume;
    private final VolumeState state;
    private final Instant now;

    PlacementUpkeep(Volume volume, Instant now) {
        this.volume = volume;
        this.state = volume.state;
        this.now = now;
    }

    void settle() {
        state.attachments.forEach(this::enforceLimits);
        for (NodePlacement lane : state.lanes.values()) {
            if (lane.flight == null) {
                skipCallsIfFenced(lane);
                giveUpIfForced(lane);
            }
        }
        List.copyOf(state.attachments).stream().filter(Attachment::leaving).forEach(this::finishIfUndone);
        state.lanes.values().forEach(this::clearIfUnused);
        for (Attachment each : state.attachments) {
            if (each.wanted() && !each.admitted && Admission.hold(state, each).isEmpty()) {
                each.admitted = true;
                volume.changed();
            }
        }
        state.lanes.values().forEach(this::placeIfWanted);
        state.attachments.stream().filter(Attachment::wanted).forEach(this::updateReadiness);
    }

    static void oweGrowth(NodePlacement lane) {
        if (lane.growth == null
                && lane.info.plugin() != null
                && lane.info.plugin().has(Feature.EXPAND_VOLUME)) {
            lane.growth = new Effect();
        }
    }

    private void enforceLimits(Attachment attachment) {
        NodePlacement lane = state.laneOf(attachment);
        Instant deadline = attachment.deadline();
        if (lane.info.standing() != NodeInfo.Standing.OPEN) {
            volume.release(attachment, lane.fenced() ? "the node's fence" : "the node's drain", now);
        } else if (deadline != null && !deadline.isAfter(now)) {
            Progress stuck = new VolumeViews(state, Observation.at(now)).progress(attachment);
            String why = "It was not attached within " + Durations.format(requireNonNull(attachment.spec.timeout()))
                    + "." + (stuck.reason() == null ? "" : " " + stuck.reason());
            CallError silence =
                    new CallError(stuck.step() == null ? "Attach" : stuck.step(), Code.DEADLINE_EXCEEDED, why, now);
            volume.abandon(attachment, why, stuck.lastError() == null ? silence : stuck.lastError(), now);
        } else if (attachment.wanted() && !attachment.everReady) {
            Admission.outsideTopology(state, lane.info).ifPresent(why -> volume.abandon(attachment, why, null, now));
        }
    }

    /** The controller goes on without the node once no call scheduled for it can still start. */
    private void skipCallsIfFenced(NodePlacement lane) {
        if (!lane.fenced()
                || state.mountEffects(lane).noneMatch(Effect::needsUndo)
                || lane.lateAtNode.opposing(true, now).isPresent()) {
            return;
        }

        List<AttachmentName> targets = state.admittedOn(lane).stream()
                .filter(each -> each.target.needsUndo())
                .map(each -> each.name)
                .toList();
        DeferredCleanup debt = new DeferredCleanup(
                state.plugin(),
                state.site(lane).inAnyBoot(lane.stage.needsUndo()),
                targets,
                lane.controller.needsUndo(),
                state.surroundings.settings().rpcTimeout(),
                null);
        volume.send(new Message.HandOverDebt(lane.node(), debt));
        state.mountEffects(lane).forEach(effect -> effect.set(Fact.NO));
        volume.note("Skipped the node's undo calls, which it owes once it returns", lane.node(), null, now);
    }

    private void giveUpIfForced(NodePlacement lane) {
        for (Task task : volume.planner.owedOn(state, lane)) {
            if (Force.givesUp(state, task)) {
                CallError error = requireNonNull(task.trouble(state.storage)).error();
                task.effects(state.storage).stream()
                        .filter(effect -> effect.trouble(true) != null)
                        .findFirst()
                        .ifPresent(effect -> effect.set(Fact.NO));
                lane.forced = true;
                state.storage.warn("On %s a detach from node %s was forced past this: %s"
                        .formatted(Times.format(now), lane.node(), error));
                volume.note("Gave up on " + error.rpc(), lane.node(), null, now);
            }
        }
    }

    /** The last to leave a node stays until the stage and the controller have let go too. */
    private void finishIfUndone(Attachment attachment) {
        NodePlacement lane = state.laneOf(attachment);
        if (attachment.admitted
                && (attachment.target.needsUndo() || (state.wantedOn(lane).isEmpty() && state.hasEffects(lane)))) {
            return;
        }
        attachment.admitted = false;
        attachment.target.set(Fact.NO);
        boolean superseded =
                state.attachments.stream().anyMatch(other -> other.wanted() && other.name.equals(attachment.name));
        if (attachment.intent == Attachment.Intent.ABANDONED && !superseded) {
            volume.finished(attachment, FinishedAttachment.Outcome.FAILED, now);
            attachment.become(Attachment.Intent.FAILED, now);
            attachment.path = null;
        } else {
            volume.finished(attachment, FinishedAttachment.Outcome.DETACHED, now);
            volume.remove(attachment);
        }
    }

    private void clearIfUnused(NodePlacement lane) {
        if (lane.placement == null || state.hasEffects(lane)) {
            return;
        }
        // With nothing to undo, the next call may as well use what is known now.
        lane.placement = null;
        lane.growth = null;
        lane.publishContext = Map.of();
        lane.rebuilding = false;
        if (state.wantedOn(lane).isEmpty()) {
            List.of(lane.controller, lane.stage).forEach(effect -> effect.set(Fact.NO));
        }
    }

    private void placeIfWanted(NodePlacement lane) {
        if (lane.placement != null
                || state.wantedOn(lane).isEmpty()
                || Placements.hold(state, lane).isPresent()) {
            return;
        }
        lane.placement = Placements.freeze(state, lane);
        if (state.storage.fileSystemLags) {
            oweGrowth(lane);
        }
    }

    private void updateReadiness(Attachment attachment) {
        boolean grown = attachment.everReady || attachment.spec.readOnly() || state.laneOf(attachment).growth == null;
        boolean ready = attachment.target.done() && grown && !state.laneOf(attachment).rebuilding;
        if (ready == attachment.ready) {
            return;
        }
        if (ready) {
            volume.finished(attachment, FinishedAttachment.Outcome.ATTACHED, now);
        }
        attachment.everReady |= ready;
        attachment.ready = ready;
        attachment.since = now;
        volume.changed();
    }
}
