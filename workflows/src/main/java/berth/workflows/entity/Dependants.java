package berth.workflows.entity;

import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.workflows.message.Dependant;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The copies that are being cut from a volume or snapshot. Each is recorded here before its first call. */
public final class Dependants extends Tracked {
    private static final int MOST = 1000;

    private final List<Dependant> copies = new ArrayList<>();

    public List<Dependant> all() {
        return List.copyOf(copies);
    }

    public void checkAdd(Dependant copy, String source, Phase phase, Instant now) {
        copy.stamp().requireFresh(now);
        phase.requireCopyable(source);
        if (copies.size() >= MOST) {
            throw ProblemCode.TOO_MANY.refusal(
                    "%s has %d copies being cut from it, which is the limit. Wait for some.", source, MOST);
        }
    }

    public void add(Dependant copy) {
        remove(copy.uid());
        copies.add(copy);
        changed();
    }

    public void remove(String uid) {
        if (copies.removeIf(copy -> copy.uid().equals(uid))) {
            changed();
        }
    }

    public void requireNone(String source) {
        if (!copies.isEmpty()) {
            throw inUse(copies.get(0).subject(), source);
        }
    }

    public static Refusal inUse(String copy, String source) {
        return ProblemCode.VOLUME_IN_USE.refusal(
                "%s is being cut from %s. Wait until it is ready, or delete it.", copy, source);
    }
}
