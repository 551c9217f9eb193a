package berth.workflows.volume.state;

import berth.model.id.VolumeId;
import berth.model.problem.ProblemCode;
import berth.workflows.entity.Dependants;
import berth.workflows.entity.Tracked;
import berth.workflows.message.RecentRequests;
import berth.workflows.message.Stamp;
import berth.workflows.volume.request.DefineRequest;
import berth.workflows.volume.request.DeleteRequest;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What keeps a volume's data from a request that is mistaken or late. */
public final class Safeguards extends Tracked {
    private final Dependants dependants = new Dependants();
    private final RecentRequests puts = new RecentRequests();
    private final RecentRequests deletions = new RecentRequests();
    private boolean isProtected;

    /** False for a volume of 0.1.0's API, which recorded no copy on its source. */
    private boolean knowsDependants;

    /** The workflow of the volume or snapshot that this one is being cut from. */
    private @Nullable String source;

    public Dependants dependants() {
        return dependants;
    }

    public boolean isProtected() {
        return isProtected;
    }

    public boolean knowsDependants() {
        return knowsDependants;
    }

    /** A PUT that changes nothing may be applied in any order with other PUTs. */
    public void checkPut(Stamp stamp, VolumeId id, boolean changes) {
        deletions.requireLatest(stamp, "volume " + id);
        if (changes) {
            puts.requireLatest(stamp, "volume " + id);
        }
    }

    public void checkDelete(DeleteRequest request, VolumeId id) {
        puts.requireLatest(request.stamp(), "volume " + id);
        if (isProtected) {
            throw ProblemCode.VOLUME_PROTECTED.refusal(
                    "Volume %s is protected. To delete it, first set \"protected\" to false.", id);
        }
        if (request.destroy()) {
            dependants.requireNone("volume " + id);
        }
    }

    public void put(DefineRequest request) {
        puts.add(request.stamp());
        if (request.isProtected() != null && request.isProtected() != isProtected) {
            isProtected = request.isProtected();
            changed();
        }
    }

    public void deleted(Stamp stamp) {
        deletions.add(stamp);
    }

    /** Gives the source's workflow ID once. */
    public Optional<String> takeSource() {
        Optional<String> taken = Optional.ofNullable(source);
        source = null;
        return taken;
    }

    void restored(boolean wasProtected) {
        knowsDependants = true;
        isProtected = wasProtected;
    }

    void created(DefineRequest request) {
        knowsDependants = request.stamp().api() != null;
        source = request.source();
        put(request);
    }
}
