package berth.workflows.volume.state;

import berth.model.problem.ProblemCode;
import berth.model.secret.Sealed;
import berth.model.spec.AttachmentSpec;
import berth.model.spec.VolumeSpec;
import berth.workflows.entity.Phase;
import berth.workflows.message.Message;
import berth.workflows.progress.Observation;
import berth.workflows.step.MountStatus;
import berth.workflows.step.NodeTarget;
import berth.workflows.volume.request.AttachRequest;
import berth.workflows.volume.request.DefineRequest;
import berth.workflows.volume.request.DeleteRequest;
import berth.workflows.volume.request.DetachRequest;
import berth.workflows.volume.view.AttachmentView;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What users and operators ask of a volume. A {@code check} method throws {@link Refusal} and changes nothing, and
 * must precede the method that it guards.
 */
public final class VolumeRequests {
    private final Volume volume;
    private final VolumeState state;
    private final StorageState storage;
    private final Instant now;

    VolumeRequests(Volume volume, Instant now) {
        this.volume = volume;
        this.state = volume.state;
        this.storage = state.storage;
        this.now = now;
    }

    public void checkChange(DefineRequest request) {
        request.stamp().requireFresh(now);
        SpecChanges.apply(state, request);
    }

    /** Returns the number of the change that the request waits for; 0 is the creation. */
    public long change(DefineRequest request) {
        VolumeSpec old = storage.spec;
        storage.spec = SpecChanges.apply(state, request);
        volume.news(now).learn(request.surroundings());
        // A repeated PUT shares the fate of the change that it repeats, and not of one that has been refused.
        boolean repeats = storage.spec.equals(old)
                && (storage.mustGrow() || storage.mustModify() || storage.fileSystemLags)
                && storage.refusedChange != storage.changes;
        if (storage.phase == Phase.READY && !repeats) {
            storage.changes++;
        }
        if (!storage.spec.equals(old)) {
            volume.note("Asked to change", null, request.stamp().by(), now);
            volume.news(now).retryNow();
        }
        return storage.changes;
    }

    public void reseal(Map<String, Sealed> replacements) {
        storage.spec = storage.spec.resealed(old -> replacements.getOrDefault(old.text(), old));
        volume.changed();
    }

    public void checkDelete(DeleteRequest request) {
        request.stamp().requireFresh(now);
        SpecChanges.requireDeletable(state, request);
    }

    public void delete(DeleteRequest request) {
        if (storage.phase == Phase.DELETED) {
            return;
        }
        volume.news(now).learn(request.surroundings());
        // Once the external ID is being given up, the data is no longer this record's to destroy.
        storage.destroy |= request.destroy() && (storage.phase != Phase.DELETING || storage.createUnanswered());
        storage.forced |= request.force();
        storage.refusal = storage.phase == Phase.READY ? null : storage.refusal;
        volume.note(
                (request.destroy() ? "Asked to destroy" : "Asked to forget") + (request.force() ? ", with force" : ""),
                null,
                request.stamp().by(),
                now);
        new StorageUpkeep(volume, now).beginDeletion();
    }

    public void checkAttach(AttachRequest request) {
        request.stamp().requireFresh(now);
        if (!request.plugin().equals(state.plugin())) {
            throw ProblemCode.STALE_REQUEST.refusal(
                    "Volume %s has been made anew, on another plugin. Send the request again.", state.id);
        }
        volume.tombstones.check(request);
        if (Admission.repeated(state, request).isEmpty()) {
            Admission.accept(state, request);
        }
    }

    /** Returns the new attachment, or the one that the request repeats. */
    public AttachmentView attach(AttachRequest request) {
        volume.news(now).learn(request.surroundings());
        Attachment attachment = Admission.repeated(state, request).orElseGet(() -> add(request));
        if (request.wish().owner() != null && !attachment.uid.equals(request.uid())) {
            volume.send(new Message.LeaveOwner(request.wish().owner(), request.uid()));
        }
        volume.settle(now);
        return new VolumeViews(state, Observation.at(now)).attachment(attachment);
    }

    public void detach(DetachRequest request) {
        if (request.uid() == null) {
            volume.tombstones.bury(request.name(), request.stamp().sentAt());
        }
        state.attachments.stream()
                .filter(each -> each.matches(request.name(), request.uid()))
                .forEach(each -> volume.release(each, request.stamp().by(), now));
    }

    /** An owner's release. Its attach may still be on its way. */
    public void release(Message.Release request) {
        String uid = request.claim().uid();
        volume.tombstones.buryUid(uid, now);
        state.withUid(uid)
                .ifPresentOrElse(
                        each -> volume.release(each, request.by(), now),
                        () -> volume.send(new Message.LeaveOwner(request.owner(), uid)));
    }

    /** Where the node must look before {@link #force}, if anywhere. */
    public Optional<NodeTarget> inspectionFor(DetachRequest request) {
        return Force.inspection(state, request);
    }

    /** A detach that gives up on refused undo calls. Throws {@link Refusal} unless {@code seen} shows that to be safe. */
    public void force(DetachRequest request, @Nullable MountStatus seen) {
        Force.requireUnmounted(state, request, seen);
        detach(request);
        for (Attachment each : state.attachments) {
            if (each.matches(request.name(), request.uid())) {
                each.forced = true;
                Force.recordUnmounted(state, each);
                volume.note(
                        "Asked to force the detach of " + each.name,
                        each.spec.node(),
                        request.stamp().by(),
                        now);
            }
        }
    }

    private Attachment add(AttachRequest request) {
        AttachmentSpec spec = Admission.accept(state, request);
        List.copyOf(state.attachments).stream()
                .filter(each -> each.intent == Attachment.Intent.FAILED && each.name.equals(request.name()))
                .forEach(volume::remove);
        volume.news(now)
                .learn(
                        state.lanes.computeIfAbsent(spec.node(), unused -> new NodePlacement(request.node())),
                        request.node());
        Attachment attachment = new Attachment(
                request.uid(), request.name(), spec, request.stamp().sentAt(), now);
        state.attachments.add(attachment);
        volume.note(
                "Asked to attach " + request.name(),
                spec.node(),
                request.stamp().by(),
                now);
        return attachment;
    }
}
