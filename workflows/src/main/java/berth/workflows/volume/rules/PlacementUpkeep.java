package berth.workflows.volume.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import berth.model.csi.CallError;
import berth.model.csi.Code;
import berth.model.text.Durations;
import berth.model.text.Kebab;
import berth.model.text.Times;
import berth.workflows.effect.Effect;
import berth.workflows.effect.Fact;
import berth.workflows.entity.Change;
import berth.workflows.info.NodeInfo;
import berth.workflows.ledger.PlacementTerms;
import berth.workflows.message.DeferredCleanup;
import berth.workflows.message.FinishedAttachment;
import berth.workflows.message.Message;
import berth.workflows.progress.Observation;
import berth.workflows.progress.Progress;
import berth.workflows.step.StepKind;
import berth.workflows.volume.plan.Admission;
import berth.workflows.volume.plan.Force;
import berth.workflows.volume.plan.PlacementRules;
import berth.workflows.volume.plan.Planner;
import berth.workflows.volume.plan.Task;
import berth.workflows.volume.state.Attachment;
import berth.workflows.volume.state.NodeInputs;
import berth.workflows.volume.state.NodePlacement;
import berth.workflows.volume.state.VolumeState;
import berth.workflows.volume.view.VolumeViews;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Draws the consequences that need no call: timeouts, fences, whose turn it is, and who is done. */
final class PlacementUpkeep {
    private final VolumeState state;
    private final Planner planner;
    private final Consumer<FinishedAttachment> observer;
    private final Instant now;

    PlacementUpkeep(VolumeState state, Planner planner, Consumer<FinishedAttachment> observer, Instant now) {
        this.state = state;
        this.planner = planner;
        this.observer = observer;
        this.now = now;
    }

    void settle() {
        state.attachments().forEach(this::enforceLimits);
        for (NodePlacement placement : state.placements()) {
            if (placement.running() == null) {
                deferCallsIfFenced(placement);
                giveUpIfForced(placement);
            }
        }
        List.copyOf(state.attachments()).stream().filter(Attachment::leaving).forEach(this::finishIfUndone);
        state.placements().forEach(this::unfreezeIfUnused);
        for (Attachment each : state.attachments()) {
            if (each.wanted()
                    && !each.admitted()
                    && Admission.blocker(state, each).isEmpty()) {
                NodePlacement placement = state.placementOf(each);
                each.admit(
                        placement.controller().needsUndo() || placement.stage().needsUndo());
            }
        }
        state.placements().forEach(this::freezeIfWanted);
        state.placements().forEach(this::reviseTerms);
        state.attachments().stream().filter(Attachment::wanted).forEach(this::updateReadiness);
    }

    private void enforceLimits(Attachment attachment) {
        NodePlacement placement = state.placementOf(attachment);
        Instant deadline = attachment.deadline();
        if (placement.info().standing() != NodeInfo.Standing.OPEN) {
            state.release(attachment, placement.fenced() ? "the node's fence" : "the node's drain", now);
        } else if (deadline != null && !deadline.isAfter(now)) {
            Progress stuck = new VolumeViews(state, Observation.at(now)).progress(attachment);
            String why = "It was not attached within "
                    + Durations.format(requireNonNull(attachment.spec().timeout())) + "."
                    + (stuck.reason() == null ? "" : " " + stuck.reason());
            CallError timeout =
                    new CallError(requireNonNullElse(stuck.step(), "Attach"), Code.DEADLINE_EXCEEDED, why, now);
            state.abandon(attachment, why, requireNonNullElse(stuck.lastError(), timeout), now);
        } else if (attachment.onFirstAttach()) {
            Admission.outsideTopology(state, placement.info())
                    .ifPresent(why -> state.abandon(attachment, why, null, now));
        }
    }

    /** The controller goes on without the node once no call scheduled for it can still start. */
    private void deferCallsIfFenced(NodePlacement placement) {
        if (!placement.fenced()
                || state.mountEffects(placement).noneMatch(Effect::needsUndo)
                || placement.late(StepKind.Side.NODE).opposing(true, now).isPresent()) {
            return;
        }
        state.marks().keep(placement.node(), new NodeInputs(state).known(placement.node()));
        state.marks().fenced(placement.node(), now);
        DeferredCleanup cleanup = new DeferredCleanup(
                state.plugin(),
                new NodeInputs(state)
                        .site(placement)
                        .inAnyBoot(placement.stage().needsUndo()),
                state.admittedOn(placement).stream()
                        .filter(each -> each.target().needsUndo())
                        .map(Attachment::name)
                        .toList(),
                placement.controller().needsUndo() && state.context().plugin().detachFences(),
                state.context().windowAt(now, StepKind.UNPUBLISH_AND_UNSTAGE).rpcTimeout(),
                null);
        if (!placement.onFormerHost()) {
            state.send(new Message.DeferCleanup(placement.node(), cleanup));
        }
        state.mountEffects(placement).forEach(effect -> effect.set(Fact.NO));
        state.note("Skipped the node's undo calls, which it owes once it returns", placement.node(), null, now);
    }

    private void giveUpIfForced(NodePlacement placement) {
        for (Task task : planner.owedOn(state, placement)) {
            if (Force.givesUp(task)) {
                CallError error = requireNonNull(task.retry()).error();
                task.effects().stream()
                        .filter(effect -> effect.retry(true) != null)
                        .findFirst()
                        .ifPresent(placement::forcePast);
                state.storage()
                        .warn("On %s a detach from node %s was forced past this: %s"
                                .formatted(Times.format(now), placement.node(), error));
                state.note("Gave up on " + error.rpc(), placement.node(), null, now);
            }
        }
    }

    /** The last attachment to leave a node stays until the stage and the controller's publish are undone too. */
    private void finishIfUndone(Attachment attachment) {
        NodePlacement placement = state.placementOf(attachment);
        if (attachment.admitted()
                && (attachment.target().needsUndo()
                        || (state.wantedOn(placement).isEmpty() && state.hasEffects(placement)))) {
            return;
        }
        boolean superseded = state.attachments().stream()
                .anyMatch(other -> other.wanted() && other.name().equals(attachment.name()));
        if (attachment.intent() == Attachment.Intent.ABANDONED && !superseded) {
            report(attachment, FinishedAttachment.Outcome.FAILED);
            attachment.rolledBack(now);
        } else {
            report(attachment, FinishedAttachment.Outcome.DETACHED);
            state.remove(attachment);
        }
    }

    private void unfreezeIfUnused(NodePlacement placement) {
        if (placement.terms() == null || state.hasEffects(placement)) {
            return;
        }
        placement.unfreeze();
        if (state.wantedOn(placement).isEmpty()) {
            List.of(placement.controller(), placement.stage()).forEach(effect -> effect.set(Fact.NO));
        }
    }

    private void freezeIfWanted(NodePlacement placement) {
        if (placement.terms() != null
                || state.wantedOn(placement).isEmpty()
                || PlacementRules.blocker(state, placement).isPresent()) {
            return;
        }
        placement.freeze(PlacementRules.terms(state, placement));
        if (state.storage().fileSystemLags()) {
            placement.oweGrowth();
        }
    }

    private void reviseTerms(NodePlacement placement) {
        PlacementTerms frozen = placement.terms();
        List<Attachment> wanted = frozen == null ? List.of() : state.wantedOn(placement);
        if (wanted.stream().anyMatch(each -> !each.spec().readOnly())) {
            placement.servesWriter();
        }
        if (frozen == null
                || !state.rules().has(Change.RESEND_EARLIER_STEPS)
                || placement.running() != null
                || placement.onFormerHost()
                || wanted.stream().allMatch(each -> each.target().done())
                || PlacementRules.blocker(state, placement).isPresent()) {
            return;
        }
        PlacementTerms terms = PlacementRules.termsToResend(state, placement, frozen);
        placement.freeze(terms);
        if (!terms.stages()) {
            placement.stage().set(Fact.NO);
        }
        if (terms.csiNodeId() == null) {
            placement.controller().set(Fact.NO);
            placement.controllerPublished(Map.of());
        }
    }

    private void updateReadiness(Attachment attachment) {
        NodePlacement placement = state.placementOf(attachment);
        boolean grown = attachment.everReady() || attachment.spec().readOnly() || placement.growth() == null;
        boolean ready = attachment.target().done() && grown && !placement.rebuilding() && !placement.restaging();
        if (ready != attachment.ready()) {
            if (ready) {
                report(attachment, FinishedAttachment.Outcome.ATTACHED);
            }
            attachment.becameReady(ready, now);
        }
    }

    private void report(Attachment attachment, FinishedAttachment.Outcome outcome) {
        Duration took = Duration.between(attachment.since(), now);
        observer.accept(new FinishedAttachment(
                state.id(), state.plugin(), attachment.name(), attachment.node(), outcome, took));
        state.note("Attachment " + attachment.name() + " is " + Kebab.of(outcome), attachment.node(), null, now);
    }
}
