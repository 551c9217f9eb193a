package berth.api.service.schedule;

import berth.api.service.change.ChangeContext;
import berth.api.service.change.ChangeResult;
import berth.api.service.change.ChangeSender;
import berth.api.service.change.ChangeTarget;
import berth.api.service.change.WorkflowWaiter;
import berth.api.service.lookup.EntityLookup;
import berth.model.id.ClusterId;
import berth.model.id.ScheduleName;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.model.spec.ScheduleSpec;
import berth.temporal.EntityClient;
import berth.temporal.Page;
import berth.temporal.Parallel;
import berth.temporal.StoredEntity;
import berth.temporal.TemporalSchedules;
import berth.temporal.UpdateSender;
import berth.workflows.message.Stamp;
import berth.workflows.message.WorkflowIds;
import berth.workflows.protocol.Attributes;
import berth.workflows.protocol.Start;
import berth.workflows.schedule.ScheduleWorkflow;
import berth.workflows.schedule.rules.ScheduleState;
import com.google.common.base.Suppliers;
import io.temporal.client.WithStartWorkflowOperation;
import io.temporal.client.WorkflowClient;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Schedules: defined, read and deleted. */
public final class ScheduleOperations {
    private static final int READS_AT_ONCE = 8;

    private final EntityClient entities;
    private final EntityLookup lookup;
    private final ChangeSender sender;
    private final WorkflowWaiter waiter;
    private final Supplier<TemporalSchedules> temporal;

    public ScheduleOperations(EntityClient entities, EntityLookup lookup, ChangeSender sender, WorkflowWaiter waiter) {
        this.entities = entities;
        this.lookup = lookup;
        this.sender = sender;
        this.waiter = waiter;
        this.temporal = Suppliers.memoize(() -> new TemporalSchedules(entities));
    }

    public ScheduleView get(ClusterId cluster, ScheduleName name) {
        return entities.living(WorkflowIds.schedule(cluster, name), ScheduleState.class)
                .flatMap(this::view)
                .orElseThrow(() -> ProblemCode.UNKNOWN_SCHEDULE.refusal(
                        "Cluster %s has no schedule %s. Check the name with berth schedule list.", cluster, name));
    }

    public Page<ScheduleView> list(ClusterId cluster, int limit, @Nullable String after) {
        return entities.list(Attributes.living(ScheduleWorkflow.TYPE, cluster), ScheduleState.class, limit, after)
                .map(this::views);
    }

    public List<ScheduleView> all(ClusterId cluster) {
        return views(entities.all(Attributes.living(ScheduleWorkflow.TYPE, cluster), ScheduleState.class));
    }

    public CompletableFuture<ChangeResult<ScheduleView>> put(
            ChangeContext change, ScheduleName name, ScheduleSpec spec) {
        return change(change, name, spec)
                .thenCompose(applied ->
                        sender.background(() -> new ChangeResult<>(get(change.cluster(), name), applied.finished())));
    }

    /** It is finished once no run goes on. Its snapshots stay. */
    public CompletableFuture<ChangeResult<ScheduleName>> delete(ChangeContext change, ScheduleName name) {
        return change(change, name, null);
    }

    /** Without a spec it is deleted. */
    public void define(ClusterId cluster, ScheduleName name, @Nullable ScheduleSpec spec, Stamp stamp) {
        String workflowId = WorkflowIds.schedule(cluster, name);
        entities.read(workflowId, ScheduleState.class)
                .ifPresent(last -> entities.reviveIfTerminated(ScheduleWorkflow.TYPE, last, null));
        boolean accepted = sender.command(workflowId, () -> {
            ScheduleWorkflow workflow = entities.starting(ScheduleWorkflow.class, cluster, workflowId, null);
            WorkflowClient.executeUpdateWithStart(
                    workflow::define,
                    stamp,
                    spec,
                    EntityClient.toCompletion(),
                    new WithStartWorkflowOperation<>(workflow::run, Start.fresh(new ScheduleState(cluster, name))));
        });
        if (!accepted) {
            throw UpdateSender.stale(workflowId);
        }
    }

    private CompletableFuture<ChangeResult<ScheduleName>> change(
            ChangeContext change, ScheduleName name, @Nullable ScheduleSpec spec) {
        String workflowId = WorkflowIds.schedule(change.cluster(), name);
        return sender.submit(change, ChangeTarget.of(workflowId), () -> {
            lookup.requireCluster(change.cluster());
            define(change.cluster(), name, spec, change.stamp());
            return waiter.until(workflowId, ScheduleState.class, change.waitLeft(), read -> {
                read.flatMap(found -> found.state().refusal())
                        .filter(why -> spec != null)
                        .ifPresent(why -> {
                            throw new Refusal(why);
                        });
                return new ChangeResult<>(
                        name,
                        read.flatMap(found -> found.state().unfinished(found.seen()))
                                .isEmpty());
            });
        });
    }

    private List<ScheduleView> views(List<StoredEntity<ScheduleState>> listed) {
        return Parallel.map(listed, READS_AT_ONCE, this::view).stream()
                .flatMap(Optional::stream)
                .sorted(Comparator.comparing(ScheduleView::name))
                .toList();
    }

    private Optional<ScheduleView> view(StoredEntity<ScheduleState> stored) {
        return stored.state()
                .saved()
                .map(saved -> ScheduleView.of(
                        stored,
                        saved.spec(),
                        temporal.get()
                                .timetable(stored.state().cluster(), saved.name())
                                .orElse(null)));
    }
}
