package berth.workflows.runtime;

import static java.util.Objects.requireNonNullElse;

import berth.model.report.TimelineEntry;
import berth.model.text.Kebab;
import berth.workflows.entity.Change;
import berth.workflows.entity.Entity;
import berth.workflows.entity.EntityState;
import berth.workflows.entity.MemoLag;
import berth.workflows.protocol.Attributes;
import berth.workflows.protocol.Payloads;
import berth.workflows.protocol.StateRecords;
import com.fasterxml.jackson.databind.JsonNode;
import io.temporal.common.converter.RawValue;
import io.temporal.workflow.SideEffectOptions;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes each change of an entity's state, in the task that made it, as {@link StateRecords} has it. */
final class StateRecorder {
    /** Lists show a change after this long at the latest. */
    private static final Duration LONGEST_LAG = Duration.ofMillis(1500);

    /** Bounds how far back a reader must go. */
    private static final int MOST_PATCHES = 50;

    private static final SideEffectOptions MARKER =
            SideEffectOptions.newBuilder().setSummary("State").build();

    private final Entity entity;
    private final EntityState state;
    private final WakeTimer timer;

    /** What the memo says of itself. It lags in no other way, since that is all that readers expect. */
    private MemoLag announced;

    private @Nullable Instant memoDueAt;
    private boolean urgent;

    /** The state of the last marker, if the next may be a patch. A replay does not restore it. */
    private @Nullable JsonNode marked;

    private int patches;

    StateRecorder(Entity entity, boolean continued, Runnable wake) {
        this.entity = entity;
        this.state = entity.memo();
        this.timer = new WakeTimer(wake);
        this.announced = continued ? lag() : MemoLag.NEVER;
    }

    boolean memoLags() {
        return memoDueAt != null;
    }

    /** The memo is not to lag behind the next change. */
    void hurry() {
        urgent = true;
    }

    Map<String, Object> memo() {
        return StateRecords.memo(state, lag());
    }

    /** Returns whether the state had changed. Handlers may run meanwhile. */
    boolean record(Instant now, boolean busy) {
        boolean changed = state.takeChanged();
        boolean hurried = urgent;
        urgent = false;
        MemoLag lag = lag();
        List<TimelineEntry> events =
                changed && state.rules().has(Change.RECORD_IN_HISTORY) ? entity.takeEvents() : List.of();
        if (changed) {
            memoDueAt = requireNonNullElse(memoDueAt, now.plus(LONGEST_LAG));
            mark(lag, events);
        }
        Instant due = memoDueAt;
        if (due == null) {
            return changed;
        }
        String status = Kebab.of(entity.status());
        boolean newStatus = !status.equals(Workflow.getTypedSearchAttributes().get(Attributes.STATE));
        if (lag == announced && lag.allows(busy) && due.isAfter(now) && !hurried && !newStatus && !entity.ended()) {
            timer.fireBy(due, now, () -> "Show the state in lists");
            return changed;
        }
        timer.cancel();
        Workflow.upsertMemo(
                StateRecords.withEvents(StateRecords.memo(state, lag), lag == MemoLag.NEVER ? events : List.of()));
        Workflow.setCurrentDetails(entity.details(now));
        if (newStatus) {
            Workflow.upsertTypedSearchAttributes(Attributes.STATE.valueSet(status));
        }
        announced = lag;
        memoDueAt = null;
        return changed;
    }

    private MemoLag lag() {
        return state.rules().has(Change.RECORD_IN_HISTORY) ? entity.memoLag() : MemoLag.NEVER;
    }

    private void mark(MemoLag lag, List<TimelineEntry> events) {
        JsonNode before = patches < MOST_PATCHES ? marked : null;
        marked = null;
        if (lag == MemoLag.WHILE_BUSY) {
            Workflow.sideEffect(RawValue.class, () -> StateRecords.snapshotMarker(state, events), MARKER);
        } else if (lag == MemoLag.ALWAYS) {
            Workflow.sideEffect(RawValue.class, () -> markerAfter(before, events), MARKER);
        }
    }

    private RawValue markerAfter(@Nullable JsonNode before, List<TimelineEntry> events) {
        JsonNode after = Payloads.JSON.valueToTree(state);
        marked = after;
        patches = before == null ? 0 : patches + 1;
        return before == null
                ? StateRecords.snapshotMarker(after, events)
                : StateRecords.patchMarker(before, after, events);
    }
}
