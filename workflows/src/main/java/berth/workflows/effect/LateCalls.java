package berth.workflows.effect;

import berth.model.text.Times;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Until when calls that nobody answered for can still land, in each direction. */
public final class LateCalls {
    private @Nullable Instant doing;
    private @Nullable Instant undoing;

    public void expect(boolean undo, Instant until) {
        if (undo) {
            undoing = Times.latest(undoing, until);
        } else {
            doing = Times.latest(doing, until);
        }
    }

    /** Until when a step must wait for its opposite. */
    public Optional<Instant> opposing(boolean undo, Instant now) {
        return Optional.ofNullable(undo ? doing : undoing).filter(now::isBefore);
    }

    public Optional<Instant> any(Instant now) {
        return opposing(true, now).or(() -> opposing(false, now));
    }
}
