package berth.workflows.protocol;

import berth.model.report.TimelineEntry;
import berth.workflows.entity.EntityState;
import berth.workflows.entity.MemoLag;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.flipkart.zjsonpatch.DiffFlags;
import com.flipkart.zjsonpatch.JsonDiff;
import com.flipkart.zjsonpatch.JsonPatch;
import com.google.common.collect.ImmutableMap;
import io.temporal.api.common.v1.Memo;
import io.temporal.api.common.v1.Payload;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.api.history.v1.MarkerRecordedEventAttributes;
import io.temporal.api.history.v1.WorkflowExecutionStartedEventAttributes;
import io.temporal.common.converter.RawValue;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * How a workflow stores its entity's state, for readers that have no worker. The memo has the state, and says when it
 * may lag. While it may, each change is also a marker in the history, with the whole state or a JSON Patch to the
 * marker before. What has happened, for the timeline, goes into the marker, or without one into the memo's write.
 */
public final class StateRecords {
    private static final String LAG = "lag";
    private static final String STATE = "state";
    private static final String PATCH = "patch";
    private static final String EVENTS = "events";

    /** MySQL's visibility table has 64 KiB for a memo. */
    private static final int LARGEST_MEMO_BYTES = 60_000;

    /** In the place of a state that is too large. A process that reads only memos refuses the schema. */
    private static final Payload OMITTED = payload(new TreeMap<>(Map.of("schema", 2, "stateIn", "history")));

    private StateRecords() {}

    public static Map<String, Object> memo(EntityState state, MemoLag lag) {
        Payload whole = payload(state);
        boolean omitted = lag != MemoLag.NEVER
                && state.apiReadsHistory()
                && whole.getData().size() > LARGEST_MEMO_BYTES;
        return Map.of(Attributes.MEMO, new RawValue(omitted ? OMITTED : whole), LAG, lag);
    }

    public static Map<String, Object> withEvents(Map<String, Object> memo, List<TimelineEntry> events) {
        return events.isEmpty()
                ? memo
                : ImmutableMap.<String, Object>builder()
                        .putAll(memo)
                        .put(EVENTS, events)
                        .buildOrThrow();
    }

    public static RawValue snapshotMarker(Object state, List<TimelineEntry> events) {
        return new RawValue(payload(Map.of(STATE, state, EVENTS, events)));
    }

    public static RawValue patchMarker(JsonNode before, JsonNode after, List<TimelineEntry> events) {
        return new RawValue(payload(Map.of(
                PATCH, JsonDiff.asJson(before, after, DiffFlags.dontNormalizeOpIntoMoveAndCopy()), EVENTS, events)));
    }

    public static boolean omitsState(Memo memo) {
        return OMITTED.getData()
                .equals(memo.getFieldsOrDefault(Attributes.MEMO, Payload.getDefaultInstance())
                        .getData());
    }

    /** Whether the history may have a newer state. */
    public static boolean mayLag(Memo memo, boolean busy) {
        Payload lag = memo.getFieldsMap().get(LAG);
        return omitsState(memo)
                || (lag != null
                        && Payloads.CONVERTER
                                .fromPayload(lag, MemoLag.class, MemoLag.class)
                                .allows(busy));
    }

    /** The newest state in a run's history, which is read no further than needed. Empty if it has none. */
    public static Optional<Payload> newest(Iterator<HistoryEvent> newestFirst) {
        Deque<JsonNode> patches = new ArrayDeque<>();
        while (newestFirst.hasNext()) {
            HistoryEvent event = newestFirst.next();
            JsonNode marker = markerOf(event);
            if (marker.has(PATCH)) {
                patches.addFirst(marker.get(PATCH));
            } else if (marker.has(STATE)) {
                patches.forEach(patch -> JsonPatch.applyInPlace(patch, marker.get(STATE)));
                return Optional.of(payload(marker.get(STATE)));
            } else if (patches.isEmpty()) {
                Optional<Payload> state = stateIn(event);
                if (state.isPresent()) {
                    return state;
                }
            }
        }
        return Optional.empty();
    }

    /** What the workflow recorded with that event, oldest first. */
    public static List<TimelineEntry> eventsIn(HistoryEvent event) {
        Payload inMemo = event.getWorkflowPropertiesModifiedEventAttributes()
                .getUpsertedMemo()
                .getFieldsMap()
                .get(EVENTS);
        JsonNode events = inMemo == null ? markerOf(event).path(EVENTS) : tree(inMemo);
        return events.valueStream()
                .map(each -> Payloads.JSON.convertValue(each, TimelineEntry.class))
                .toList();
    }

    /** The input that goes on from a state. A volume's state is one field of its entity; any other is the entity. */
    public static Object entityOf(String workflowType, JsonNode state) {
        return wrapsState(workflowType) ? Map.of(STATE, state) : state;
    }

    private static boolean wrapsState(String workflowType) {
        return workflowType.equals("Volume");
    }

    private static Optional<Payload> stateIn(HistoryEvent event) {
        WorkflowExecutionStartedEventAttributes start = event.getWorkflowExecutionStartedEventAttributes();
        if (omitsState(start.getMemo())) {
            JsonNode entity = tree(start.getInput().getPayloads(0)).required(STATE);
            return Optional.of(
                    payload(wrapsState(start.getWorkflowType().getName()) ? entity.required(STATE) : entity));
        }
        Memo memo = start.hasMemo()
                ? start.getMemo()
                : event.getWorkflowPropertiesModifiedEventAttributes().getUpsertedMemo();
        return omitsState(memo)
                ? Optional.empty()
                : Optional.ofNullable(memo.getFieldsMap().get(Attributes.MEMO));
    }

    private static JsonNode markerOf(HistoryEvent event) {
        MarkerRecordedEventAttributes marker = event.getMarkerRecordedEventAttributes();
        return marker.getMarkerName().equals("SideEffect")
                ? tree(marker.getDetailsOrThrow("data").getPayloads(0))
                : MissingNode.getInstance();
    }

    private static JsonNode tree(Payload payload) {
        return Payloads.CONVERTER.fromPayload(payload, JsonNode.class, JsonNode.class);
    }

    private static Payload payload(Object value) {
        return Payloads.CONVERTER.toPayload(value).orElseThrow();
    }
}
