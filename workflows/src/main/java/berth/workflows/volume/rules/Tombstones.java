package berth.workflows.volume.rules;

import berth.model.id.AttachmentName;
import berth.model.problem.ProblemCode;
import berth.model.text.Times;
import berth.workflows.message.RecentRequests;
import berth.workflows.message.Stamp;
import berth.workflows.step.SendWindow;
import berth.workflows.volume.request.AttachRequest;
import berth.workflows.volume.request.DetachRequest;
import java.time.Instant;
import java.util.SortedMap;
import java.util.TreeMap;

/** Recent deletions, each kept for as long as an attach sent before it could still be delivered. */
final class Tombstones {
    private final SortedMap<AttachmentName, Instant> names = new TreeMap<>();
    private final SortedMap<AttachmentName, RecentRequests> detaches = new TreeMap<>();
    private final SortedMap<String, Instant> uids = new TreeMap<>();

    void addName(AttachmentName name, Stamp stamp) {
        names.merge(name, stamp.sentAt(), Times::latest);
        detaches.computeIfAbsent(name, unused -> new RecentRequests()).add(stamp);
    }

    /** An owner's claim precedes its attach by up to the lifetime of a request. */
    void addUid(String uid, Instant now) {
        uids.put(uid, now.plus(Stamp.LIFETIME));
    }

    void check(AttachRequest request) {
        request.stamp().requireAfter(names.get(request.name()));
        detaches.getOrDefault(request.name(), new RecentRequests())
                .requireLatest(request.stamp(), "attachment " + request.name());
        if (uids.containsKey(request.uid())) {
            throw ProblemCode.ATTACHMENT_CONFLICT.refusal(
                    "Owner %s was released while attachment %s was being asked for. Ask again if it is still wanted.",
                    request.options().owner(), request.name());
        }
    }

    void requireNew(DetachRequest request) {
        if (!request.stamp().sentAt().isAfter(names.getOrDefault(request.name(), Instant.MIN))) {
            throw ProblemCode.STALE_REQUEST.refusal("This detach, or a later one, has arrived already.");
        }
    }

    void expire(Instant now) {
        Instant stale = now.minus(Stamp.LIFETIME).minus(SendWindow.CLOCK_SKEW);
        names.values().removeIf(stale::isAfter);
        uids.values().removeIf(stale::isAfter);
        detaches.values().removeIf(recent -> recent.expire(now));
    }
}
