package berth.workflows.entity;

import berth.core.entity.Entity;
import berth.core.entity.Notice;
import berth.core.id.ClusterId;
import berth.core.id.VolumeId;
import berth.workflows.api.ClusterActivities;
import berth.workflows.api.ControllerListener;
import berth.workflows.api.NodeWorkflow;
import berth.workflows.api.OwnerWorkflow;
import berth.workflows.api.PluginWorkflow;
import berth.workflows.api.Retriable;
import berth.workflows.api.VolumeWorkflow;
import berth.workflows.api.WorkflowIds;
import io.temporal.workflow.Async;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.unsafe.WorkflowUnsafe;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sends an entity's notices as Signals. Temporal does not order those, so each addressee gets one at a time. */
final class Outbox {
    /** Well below Temporal's limit on the pending Signals of one run. */
    private static final int MOST_OUT = 200;

    private final Entity entity;
    private final Consumer<Notice.Finished> observer;
    private final Consumer<Consumer<Instant>> events;
    private final Map<String, Deque<Letter>> queued = new LinkedHashMap<>();
    private final Set<String> out = new HashSet<>();

    private record Letter(
            Notice notice, String workflowId, @Nullable VolumeId volume, Supplier<Promise<Void>> signal) {}

    Outbox(Entity entity, Consumer<Notice.Finished> observer, Consumer<Consumer<Instant>> events) {
        this.entity = entity;
        this.observer = observer;
        this.events = events;
    }

    /** A run that ends takes its unsent Signals with it. */
    boolean idle() {
        return out.isEmpty() && queued.isEmpty();
    }

    void send(List<Notice> notices) {
        for (Notice notice : notices) {
            if (!(notice instanceof Notice.Finished finished)) {
                Letter letter = address(notice);
                queued.computeIfAbsent(letter.workflowId(), id -> new ArrayDeque<>())
                        .add(letter);
            } else if (!WorkflowUnsafe.isReplaying()) {
                observer.accept(finished);
            }
        }
        for (Iterator<Map.Entry<String, Deque<Letter>>> each = queued.entrySet().iterator();
                each.hasNext() && out.size() < MOST_OUT; ) {
            Map.Entry<String, Deque<Letter>> addressee = each.next();
            if (out.add(addressee.getKey())) {
                post(addressee.getValue().remove());
            }
            if (addressee.getValue().isEmpty()) {
                each.remove();
            }
        }
    }

    private void post(Letter letter) {
        letter.signal().get().handle((sent, closed) -> {
            if (closed == null) {
                events.accept(now -> out.remove(letter.workflowId()));
            } else {
                isGoneForGood(letter).thenApply(forGood -> {
                    out.remove(letter.workflowId());
                    events.accept(now -> entity.undeliverable(letter.notice(), forGood, now));
                    return true;
                });
            }
            return true;
        });
    }

    /** A failed Signal does not tell a deleted volume from a terminated one, which may still be attached. */
    private Promise<Boolean> isGoneForGood(Letter letter) {
        if (letter.volume() == null) {
            return Workflow.newPromise(true);
        }
        ClusterActivities cluster = Workflow.newActivityStub(
                ClusterActivities.class, Policies.forChore("Is " + letter.volume() + " deleted or terminated?"));
        return Async.function(cluster::exists, entity.cluster(), letter.volume())
                .handle((exists, failure) -> failure == null && !exists);
    }

    private Letter address(Notice notice) {
        ClusterId cluster = entity.cluster();
        if (notice instanceof Notice.ClaimNode n) {
            return to(
                    n,
                    NodeWorkflow.class,
                    WorkflowIds.node(cluster, n.node()),
                    null,
                    node -> Async.procedure(node::claim, n.claim()));
        } else if (notice instanceof Notice.LeaveNode n) {
            return to(
                    n,
                    NodeWorkflow.class,
                    WorkflowIds.node(cluster, n.node()),
                    null,
                    node -> Async.procedure(node::leave, n));
        } else if (notice instanceof Notice.HandOverDebt n) {
            return to(
                    n,
                    NodeWorkflow.class,
                    WorkflowIds.node(cluster, n.node()),
                    null,
                    node -> Async.procedure(node::owe, n.debt()));
        } else if (notice instanceof Notice.DebtPaid n) {
            return to(
                    n,
                    Retriable.class,
                    WorkflowIds.volume(cluster, n.volume()),
                    null,
                    volume -> Async.procedure(volume::retryNow));
        } else if (notice instanceof Notice.TellVolume n) {
            return to(
                    n,
                    VolumeWorkflow.class,
                    WorkflowIds.volume(cluster, n.volume()),
                    n.volume(),
                    volume -> Async.procedure(volume::nodeChanged, n.news()));
        } else if (notice instanceof Notice.Release n) {
            return to(
                    n,
                    VolumeWorkflow.class,
                    WorkflowIds.volume(cluster, n.claim().volume()),
                    n.claim().volume(),
                    volume -> Async.procedure(volume::release, n));
        } else if (notice instanceof Notice.TellPlugin n) {
            return to(
                    n,
                    PluginWorkflow.class,
                    WorkflowIds.plugin(cluster, n.plugin()),
                    null,
                    plugin -> Async.procedure(plugin::nodeReported, n));
        } else if (notice instanceof Notice.AwaitController n) {
            return to(
                    n,
                    PluginWorkflow.class,
                    WorkflowIds.plugin(cluster, n.plugin()),
                    null,
                    plugin -> Async.procedure(plugin::await, Workflow.getInfo().getWorkflowId(), n.seenVersion()));
        } else if (notice instanceof Notice.ControllerNews n) {
            return to(
                    n,
                    ControllerListener.class,
                    n.workflowId(),
                    null,
                    listener -> Async.procedure(listener::controllerChanged, n.info()));
        } else if (notice instanceof Notice.LeaveOwner n) {
            return to(
                    n,
                    OwnerWorkflow.class,
                    WorkflowIds.owner(cluster, n.owner()),
                    null,
                    owner -> Async.procedure(owner::left, n.uid()));
        } else if (notice instanceof Notice.RemindOwner n) {
            return to(
                    n,
                    OwnerWorkflow.class,
                    WorkflowIds.owner(cluster, n.owner()),
                    null,
                    owner -> Async.procedure(owner::remind, n.uid()));
        }
        throw new IllegalArgumentException("no address for " + notice);
    }

    private static <W> Letter to(
            Notice notice,
            Class<W> type,
            String workflowId,
            @Nullable VolumeId volume,
            Function<W, Promise<Void>> signal) {
        return new Letter(
                notice, workflowId, volume, () -> signal.apply(Workflow.newExternalWorkflowStub(type, workflowId)));
    }
}
