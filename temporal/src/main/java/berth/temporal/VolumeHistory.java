package berth.temporal;

import berth.model.problem.Refusal;
import berth.model.report.TimelineEntry;
import berth.workflows.protocol.Payloads;
import berth.workflows.protocol.StateRecords;
import berth.workflows.volume.VolumeWorkflow;
import berth.workflows.volume.state.Timeline;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.api.workflow.v1.WorkflowExecutionInfo;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what has happened to the volumes of one ID from the runs that Temporal still keeps. It needs no worker. */
public final class VolumeHistory {
    private static final int MOST_RUNS = 10_000;
    private static final Pattern TOKEN = Pattern.compile("([0-9a-f-]{36})\\.([0-9]{1,6})");

    private final EntityClient entities;
    private final String workflowId;
    private final String latestRun;

    /** What a run recorded, and what the run before it handed over. */
    private record Run(List<TimelineEntry> own, Timeline inherited, String previous) {}

    public VolumeHistory(EntityClient entities, String workflowId, String latestRun) {
        this.entities = entities;
        this.workflowId = workflowId;
        this.latestRun = latestRun;
    }

    /** Oldest first. It reads no further back than it must. */
    public List<TimelineEntry> last(int count) {
        Deque<List<TimelineEntry>> parts = new ArrayDeque<>();
        Supplier<List<String>> listed = Suppliers.memoize(this::listedRuns);
        int found = 0;
        for (String id = latestRun; id != null && found < count; ) {
            Run run = read(id).orElse(null);
            if (run == null) {
                break;
            }
            parts.addFirst(entriesOf(id, run));
            found += parts.getFirst().size();
            id = found >= count ? null : before(id, run, listed);
            if (id == null && found < count) {
                parts.addFirst(expired(run));
            }
        }
        List<TimelineEntry> all = parts.stream().flatMap(List::stream).toList();
        return all.subList(Math.max(0, all.size() - count), all.size());
    }

    /** Oldest first. A token is a run, and how many of its entries have been shown. */
    public Page<TimelineEntry> page(int limit, @Nullable String after) {
        List<String> runs = allRuns();
        Matcher token = TOKEN.matcher(after == null ? runs.get(0) + ".0" : after);
        if (!token.matches()) {
            throw EntityClient.badToken();
        }
        // A run that has expired since is older than all that are left.
        int first = runs.indexOf(token.group(1));
        int skip = first < 0 ? 0 : Integer.parseInt(token.group(2));
        List<TimelineEntry> found = new ArrayList<>();
        for (String id : runs.subList(Math.max(0, first), runs.size())) {
            List<TimelineEntry> entries = read(id).map(run -> Stream.concat(
                                    id.equals(runs.get(0)) ? expired(run).stream() : Stream.empty(),
                                    entriesOf(id, run).stream())
                            .toList())
                    .orElse(List.of());
            for (int i = skip; i < entries.size(); i++) {
                if (found.size() == limit) {
                    return new Page<>(found, id + "." + i);
                }
                found.add(entries.get(i));
            }
            skip = 0;
        }
        return new Page<>(found, null);
    }

    /** A run that 0.1.0 left, and that has done nothing since, has its timeline only in its input and its worker. */
    private List<TimelineEntry> entriesOf(String id, Run run) {
        if (!run.own.isEmpty() || run.inherited.inHistory() || !id.equals(latestRun)) {
            return Timeline.withoutRepeats(run.own);
        }
        try {
            return TemporalCalls.within(
                    Duration.ofSeconds(2), entities.running(VolumeWorkflow.class, workflowId)::timeline);
        } catch (Refusal noWorker) {
            return run.inherited.entries();
        }
    }

    /** All that is left of the runs before the oldest that Temporal keeps. */
    private static List<TimelineEntry> expired(Run oldest) {
        return oldest.inherited.inHistory() ? oldest.inherited.entries() : List.of();
    }

    /** A run names the one that it continues. Only a list knows of a deleted or a terminated one. */
    private @Nullable String before(String id, Run run, Supplier<List<String>> listed) {
        if (!run.previous.isEmpty()) {
            return events(run.previous).hasNext() ? run.previous : null;
        }
        List<String> all = listed.get();
        int place = all.contains(id) ? all.indexOf(id) : all.size();
        return place == 0 ? null : all.get(place - 1);
    }

    /** The list may lack the newest. */
    private List<String> allRuns() {
        List<String> runs = new ArrayList<>(listedRuns());
        int listed = runs.size();
        for (String id = latestRun;
                !id.isEmpty() && !runs.contains(id);
                id = read(id).map(Run::previous).orElse("")) {
            runs.add(listed, id);
        }
        return runs;
    }

    private List<String> listedRuns() {
        List<WorkflowExecutionInfo> runs = new ArrayList<>();
        String after = null;
        do {
            Page<WorkflowExecutionInfo> page = entities.runs("WorkflowId = '" + workflowId + "'", 500, after);
            page.items().forEach(run -> runs.add(run.toBuilder().clearMemo().build()));
            after = page.next();
        } while (after != null && runs.size() < MOST_RUNS);
        return runs.stream()
                .sorted(Comparator.comparing(run -> Descriptions.instant(run.getStartTime())))
                .map(run -> run.getExecution().getRunId())
                .toList();
    }

    private Optional<Run> read(String id) {
        List<HistoryEvent> history = Lists.reverse(Lists.newArrayList(events(id)));
        return history.stream()
                .findFirst()
                .map(HistoryEvent::getWorkflowExecutionStartedEventAttributes)
                .map(start -> {
                    JsonNode inherited = Payloads.CONVERTER
                            .fromPayload(start.getInput().getPayloads(0), JsonNode.class, JsonNode.class)
                            .at("/state/timeline");
                    return new Run(
                            history.stream()
                                    .flatMap(event -> StateRecords.eventsIn(event).stream())
                                    .toList(),
                            inherited.isObject()
                                    ? Payloads.JSON.convertValue(inherited, Timeline.class)
                                    : new Timeline(),
                            start.getContinuedExecutionRunId());
                });
    }

    private Iterator<HistoryEvent> events(String runId) {
        return new ReverseHistory(
                entities.client(),
                WorkflowExecution.newBuilder()
                        .setWorkflowId(workflowId)
                        .setRunId(runId)
                        .build());
    }
}
