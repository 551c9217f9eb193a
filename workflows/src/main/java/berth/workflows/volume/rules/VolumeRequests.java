package berth.workflows.volume.rules;

import static java.util.Objects.requireNonNull;

import berth.model.id.OwnerName;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.model.secret.Sealed;
import berth.model.spec.AttachmentSpec;
import berth.model.spec.VolumeSpec;
import berth.workflows.entity.Change;
import berth.workflows.entity.Phase;
import berth.workflows.message.Message;
import berth.workflows.progress.Blocker;
import berth.workflows.progress.Observation;
import berth.workflows.progress.WaitingFor;
import berth.workflows.step.MountStatus;
import berth.workflows.step.NodeTarget;
import berth.workflows.volume.plan.Admission;
import berth.workflows.volume.plan.Force;
import berth.workflows.volume.request.AttachRequest;
import berth.workflows.volume.request.DefineRequest;
import berth.workflows.volume.request.DeleteRequest;
import berth.workflows.volume.request.DetachRequest;
import berth.workflows.volume.state.Attachment;
import berth.workflows.volume.state.Growth;
import berth.workflows.volume.state.NodeInputs;
import berth.workflows.volume.state.Safeguards;
import berth.workflows.volume.state.VolumeState;
import berth.workflows.volume.view.AttachmentView;
import berth.workflows.volume.view.VolumeViews;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What users and operators ask of a volume. A {@code check} method throws {@link Refusal} and changes nothing, and
 * must precede the method that it guards.
 */
public final class VolumeRequests {
    private final VolumeState state;
    private final Tombstones tombstones;
    private final Runnable settle;
    private final Instant now;

    VolumeRequests(VolumeState state, Tombstones tombstones, Runnable settle, Instant now) {
        this.state = state;
        this.tombstones = tombstones;
        this.settle = settle;
        this.now = now;
    }

    public void checkChange(DefineRequest request) {
        request.stamp().requireFresh(now);
        Safeguards safeguards = state.safeguards();
        safeguards.checkPut(request.stamp(), state.id(), false);
        boolean changes = !SpecChanges.apply(state, request).equals(state.spec())
                || (request.isProtected() != null && request.isProtected() != safeguards.isProtected());
        safeguards.checkPut(request.stamp(), state.id(), changes);
        if (changes) {
            state.revert().requireNone(state.id(), "change it");
        }
    }

    /** Returns the number of the change that the request waits for; 0 is the creation. */
    public long change(DefineRequest request) {
        state.askedBy(request.stamp());
        VolumeSpec old = state.spec();
        long change = state.storage().askedToBe(SpecChanges.apply(state, request));
        state.learn(request.context(), now);
        state.safeguards().put(request);
        if (state.rules().has(Change.REPEAT_GROWTH)) {
            new Growth(state).growFileSystems();
        }
        if (!state.spec().equals(old)) {
            if (!state.spec().capacity().equals(old.capacity())
                    || !Objects.equals(state.spec().autoGrow(), old.autoGrow())) {
                state.autoGrowth().rearm();
            }
            state.note("Asked to change", null, request.stamp().by(), now);
            new VolumeEvents(state, now).retryNow();
        }
        return change;
    }

    public void reseal(Map<String, Sealed> replacements) {
        state.storage().reseal(old -> replacements.getOrDefault(old.text(), old));
    }

    public void checkDelete(DeleteRequest request) {
        request.stamp().requireFresh(now);
        if (covers(request)) {
            requireDeletable(request);
        }
    }

    /** A DELETE whose sender found no volume, and was answered 200. This one was made in that moment. */
    public void deleteIfAllowed(DeleteRequest request) {
        try {
            requireDeletable(request);
        } catch (Refusal refusal) {
            return;
        }
        delete(request);
    }

    public void delete(DeleteRequest request) {
        state.askedBy(request.stamp());
        if (state.phase() != Phase.DELETED && covers(request)) {
            state.safeguards().deleted(request.stamp());
            state.learn(request.context(), now);
            state.delete(request, now);
        }
    }

    public void checkAttach(AttachRequest request) {
        request.stamp().requireFresh(now);
        if (!request.plugin().equals(state.plugin())) {
            throw ProblemCode.STALE_REQUEST.refusal(
                    "Volume %s has been made anew, on another plugin. Send the request again.", state.id());
        }
        tombstones.check(request);
        if (Admission.repeated(state, request).isEmpty()) {
            Admission.accept(state, request);
        }
    }

    /** Returns the new attachment, or the one that the request repeats. */
    public AttachmentView attach(AttachRequest request) {
        state.askedBy(request.stamp());
        state.learn(request.context(), now);
        Attachment attachment = Admission.repeated(state, request).orElseGet(() -> add(request));
        attachment.askedFor(request.stamp());
        OwnerName owner = request.options().owner();
        if (owner != null && !attachment.uid().equals(request.uid())) {
            state.send(new Message.LeaveOwner(owner, request.uid()));
        }
        settle.run();
        AttachmentView view = new VolumeViews(state, Observation.at(now)).attachment(attachment);
        // This is an Update's result, and 0.1.0's API could not read that constant in it.
        return view.progress().waitingFor() == WaitingFor.WORKLOAD
                ? view.as(
                        view.state(),
                        view.progress()
                                .blockedBy(new Blocker(
                                        WaitingFor.EARLIER_CALL,
                                        requireNonNull(view.progress().reason()))),
                        view.since())
                : view;
    }

    /** For a detach that came as an Update. Its Signal may have come first, and a later attach after that. */
    public void checkDetach(DetachRequest request) {
        request.stamp().requireFresh(now);
        tombstones.requireNew(request);
    }

    public void detach(DetachRequest request) {
        state.askedBy(request.stamp());
        if (request.uid() == null) {
            tombstones.addName(request.name(), request.stamp());
        }
        state.matching(request)
                .forEach(each ->
                        release(each, request.stamp().by(), request.stamp().sentAt()));
    }

    /** An owner's release. Its attach may still be on its way. */
    public void release(Message.Release request) {
        String uid = request.claim().uid();
        tombstones.addUid(uid, now);
        state.withUid(uid)
                .ifPresentOrElse(
                        each -> release(each, request.by(), request.askedAt()),
                        () -> state.send(new Message.LeaveOwner(request.owner(), uid)));
    }

    /** Where the node must look before {@link #force}, if anywhere. */
    public Optional<NodeTarget> targetToInspect(DetachRequest request) {
        return Force.possiblyMounted(state, request).stream().findFirst().map(new NodeInputs(state)::target);
    }

    /** A detach that gives up on refused undo calls. Throws {@link Refusal} unless {@code seen} shows that to be safe. */
    public void force(DetachRequest request, @Nullable MountStatus seen) {
        Force.requireUnmounted(state, request, seen);
        detach(request);
        for (Attachment each : state.matching(request)) {
            each.force();
            (each.target().needsUndo() ? each.target() : state.placementOf(each).stage()).seenUnmounted();
            state.note(
                    "Asked to force the detach of " + each.name(),
                    each.node(),
                    request.stamp().by(),
                    now);
        }
    }

    private void release(Attachment attachment, String by, @Nullable Instant askedAt) {
        state.release(attachment, by, now);
        if (askedAt != null) {
            attachment.askedToDetach(askedAt);
            state.retries().heldOn(state.placementOf(attachment), now);
        }
    }

    private void requireDeletable(DeleteRequest request) {
        state.safeguards().checkDelete(request, state.id());
        SpecChanges.requireDeletable(state, request);
    }

    private boolean covers(DeleteRequest request) {
        return request.uid() == null || request.uid().equals(state.uid());
    }

    private Attachment add(AttachRequest request) {
        AttachmentSpec spec = Admission.accept(state, request);
        state.attachments().stream()
                .filter(each -> each.failed() && each.name().equals(request.name()))
                .toList()
                .forEach(state::remove);
        new VolumeEvents(state, now).learn(state.place(request.node()), request.node());
        state.revert().forget();
        return state.add(request, spec, now);
    }
}
