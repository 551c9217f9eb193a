package berth.core.volume;

import berth.core.ProblemCode;
import berth.core.Stamp;
import berth.core.id.AttachmentName;
import berth.core.step.Window;
import berth.core.text.Times;
import java.time.Instant;
import java.util.SortedMap;
import java.util.TreeMap;

/** Recent deletions, each kept for as long as an attach sent before it could still be delivered. */
final class Tombstones {
    private final SortedMap<AttachmentName, Instant> names = new TreeMap<>();
    private final SortedMap<String, Instant> uids = new TreeMap<>();

    void bury(AttachmentName name, Instant sentAt) {
        names.merge(name, sentAt, Times::latest);
    }

    /** An owner's claim precedes its attach by up to the lifetime of a request. */
    void buryUid(String uid, Instant now) {
        uids.put(uid, now.plus(Stamp.LIFETIME));
    }

    void check(AttachRequest request) {
        request.stamp().requireAfter(names.get(request.name()));
        if (uids.containsKey(request.uid())) {
            throw ProblemCode.ATTACHMENT_CONFLICT.refusal(
                    "Owner %s was released while attachment %s was being asked for. Ask again if it is still wanted.",
                    request.wish().owner(), request.name());
        }
    }

    void expire(Instant now) {
        Instant stale = now.minus(Stamp.LIFETIME).minus(Window.CLOCK_SKEW);
        names.values().removeIf(stale::isAfter);
        uids.values().removeIf(stale::isAfter);
    }
}
