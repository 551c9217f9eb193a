package berth.temporal;

import berth.model.id.ClusterId;
import berth.workflows.protocol.Attributes;
import io.temporal.api.workflow.v1.WorkflowExecutionInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Pages through the IDs of a cluster's workflows of one type, and misses none. A workflow that begins a new run moves
 * in the list, past a reader, so a second part lists the runs that have ended since the first began. An ID may repeat.
 */
public record CompleteListing(EntityClient entities, ClusterId cluster, String type) {
    private static final Pattern TOKEN = Pattern.compile("(living|moved)\\.([0-9]{1,15})\\.(.*)");

    /** Covers a run that had ended before the list began, and whose successor was not listed yet. */
    private static final Duration MARGIN = Duration.ofSeconds(30);

    public Page<String> page(int limit, @Nullable String after) {
        if (after == null) {
            Threads.pause(LostWorkflows.LIST_LAG);
            return page(limit, "living." + Instant.now().toEpochMilli() + ".");
        }
        Matcher token = TOKEN.matcher(after);
        if (!token.matches()) {
            throw EntityClient.badToken();
        }
        boolean living = token.group(1).equals("living");
        Instant began = Instant.ofEpochMilli(Long.parseLong(token.group(2)));
        String query = living
                ? Attributes.living(type, cluster)
                : "WorkflowType = '%s' AND %s AND ExecutionStatus IN ('ContinuedAsNew', 'Terminated') AND CloseTime >= '%s'"
                        .formatted(type, Attributes.is(Attributes.CLUSTER, cluster), began.minus(MARGIN));
        Page<WorkflowExecutionInfo> runs =
                entities.runs(query, limit, token.group(3).isEmpty() ? null : token.group(3));
        String rest = living ? "moved." + token.group(2) + "." : null;
        return new Page<>(
                runs.items().stream()
                        .map(run -> run.getExecution().getWorkflowId())
                        .distinct()
                        .toList(),
                runs.next() == null ? rest : token.group(1) + "." + token.group(2) + "." + runs.next());
    }

    public void forEach(Consumer<String> visitor) {
        String after = null;
        do {
            Page<String> page = page(500, after);
            page.items().forEach(visitor);
            after = page.next();
        } while (after != null);
    }
}
