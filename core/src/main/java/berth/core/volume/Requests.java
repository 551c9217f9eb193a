package berth.core.volume;

import berth.core.ProblemCode;
import berth.core.entity.Notice;
import berth.core.secret.Sealed;
import berth.core.view.AttachmentView;
import berth.core.view.Observation;
import berth.core.view.Phase;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What users and operators ask of a volume. A {@code check} method throws {@link Refusal} and changes nothing, and
 * must precede the method that it guards.
 */
public final class Requests {
    private final Volume volume;
    private final VolumeState state;
    private final Storage storage;
    private final Instant now;

    Requests(Volume volume, Instant now) {
        this.volume = volume;
        this.state = volume.state;
        this.storage = state.storage;
        this.now = now;
    }

    public void checkChange(Definition request) {
        request.stamp().requireFresh(now);
        Changes.apply(state, request);
    }

    /** Returns the number of the change that the request waits for; 0 is the creation. */
    public long change(Definition request) {
        VolumeSpec old = storage.spec;
        storage.spec = Changes.apply(state, request);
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

    public void checkDelete(Deletion request) {
        request.stamp().requireFresh(now);
        Changes.requireDeletable(state, request);
    }

    public void delete(Deletion request) {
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
            volume.send(new Notice.LeaveOwner(request.wish().owner(), request.uid()));
        }
        volume.settle(now);
        return new Views(state, Observation.at(now)).attachment(attachment);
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
    public void release(Notice.Release request) {
        String uid = request.claim().uid();
        volume.tombstones.buryUid(uid, now);
        state.withUid(uid)
                .ifPresentOrElse(
                        each -> volume.release(each, request.by(), now),
                        () -> volume.send(new Notice.LeaveOwner(request.owner(), uid)));
    }

    /** Where the node must look before {@link #force}, if anywhere. */
    public Optional<Inspection> inspectionFor(DetachRequest request) {
        return Force.inspection(state, request);
    }

    /** A detach that gives up on refused undo calls. Throws {@link Refusal} unless {@code seen} shows that to be safe. */
    public void force(DetachRequest request, @Nullable Mounts seen) {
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
                .learn(state.lanes.computeIfAbsent(spec.node(), unused -> new Lane(request.node())), request.node());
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
