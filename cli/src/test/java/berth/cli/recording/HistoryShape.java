package berth.cli.recording;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reduces a history to the decisions that it exercises, so that histories which differ only in IDs and times match. */
final class HistoryShape {
    /** A field's name, with its value if that is an enum constant or true. A map's key in lower case also matches. */
    private static final Pattern FIELD = Pattern.compile("\"[a-z][A-Za-z]+\":(\"[A-Z_]{2,}\"|true)?");

    private HistoryShape() {}

    /**
     * One trait for each workflow task (the kinds of event that woke it, and the kinds of command that it issued), and
     * one for each field and enum constant in the payloads of each kind of event.
     */
    static Set<String> traits(JsonNode history) {
        List<JsonNode> events = new ArrayList<>();
        history.path("events").forEach(events::add);
        String type = attributes(events.get(0)).at("/workflowType/name").asText();
        Set<String> traits = new TreeSet<>();
        Set<String> task = new TreeSet<>();
        boolean decided = false;
        for (JsonNode event : events) {
            String kind = kind(event, events);
            if (decided && !isOutput(event)) {
                traits.add(type + task);
                task.clear();
                decided = false;
            }
            decided |= kind.equals("WORKFLOW_TASK_COMPLETED");
            task.add(kind);
            for (JsonNode payload : event.findParents("data")) {
                FIELD.matcher(HistoryFiles.text(payload))
                        .results()
                        .map(MatchResult::group)
                        .forEach(field -> traits.add(type + " " + kind + " " + field));
            }
        }
        traits.add(type + task);
        return traits;
    }

    /** Such as {@code ACTIVITY_TASK_FAILED NodeUnstageVolume INTERNAL}. */
    private static String kind(JsonNode event, List<JsonNode> events) {
        JsonNode attributes = attributes(event);
        int cause = attributes.path("scheduledEventId").asInt();
        JsonNode scheduled = cause == 0 ? attributes : attributes(events.get(cause - 1));
        return String.join(
                        " ",
                        event.path("eventType").asText().replace("EVENT_TYPE_", ""),
                        scheduled.at("/activityType/name").asText()
                                + attributes.path("signalName").asText()
                                + attributes.at("/acceptedRequest/input/name").asText(),
                        attributes.at("/failure/applicationFailureInfo/type").asText()
                                + attributes
                                        .at("/failure/timeoutFailureInfo/timeoutType")
                                        .asText())
                .strip();
    }

    private static boolean isOutput(JsonNode event) {
        JsonNode attributes = attributes(event);
        return attributes.has("workflowTaskCompletedEventId")
                || attributes.has("acceptedRequest")
                || attributes.has("acceptedEventId");
    }

    private static JsonNode attributes(JsonNode event) {
        return event.properties().stream()
                .filter(property -> property.getKey().endsWith("EventAttributes"))
                .findFirst()
                .orElseThrow()
                .getValue();
    }
}
