package berth.workflows.runtime;

import berth.workflows.activity.ClusterActivities;
import berth.workflows.entity.Entity;
import berth.workflows.message.FinishedAttachment;
import berth.workflows.message.Message;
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

/** Sends an entity's notices as Signals. Temporal does not order those, so each addressee gets one at a time. */
final class Outbox {
    /** Well below Temporal's limit on the pending Signals of one run. */
    private static final int MOST_OUT = 200;

    private final Entity entity;
    private final Consumer<FinishedAttachment> observer;
    private final Consumer<Consumer<Instant>> events;
    private final Map<String, Deque<PendingSignal>> queued = new LinkedHashMap<>();
    private final Set<String> out = new HashSet<>();

    Outbox(Entity entity, Consumer<FinishedAttachment> observer, Consumer<Consumer<Instant>> events) {
        this.entity = entity;
        this.observer = observer;
        this.events = events;
    }

    /** A run that ends takes its unsent Signals with it. */
    boolean idle() {
        return out.isEmpty() && queued.isEmpty();
    }

    void send(List<Message> notices) {
        for (Message notice : notices) {
            if (!(notice instanceof FinishedAttachment finished)) {
                PendingSignal letter = PendingSignal.of(entity.cluster(), notice);
                queued.computeIfAbsent(letter.workflowId(), id -> new ArrayDeque<>())
                        .add(letter);
            } else if (!WorkflowUnsafe.isReplaying()) {
                observer.accept(finished);
            }
        }
        for (Iterator<Map.Entry<String, Deque<PendingSignal>>> each =
                        queued.entrySet().iterator();
                each.hasNext() && out.size() < MOST_OUT; ) {
            Map.Entry<String, Deque<PendingSignal>> addressee = each.next();
            if (out.add(addressee.getKey())) {
                post(addressee.getValue().remove());
            }
            if (addressee.getValue().isEmpty()) {
                each.remove();
            }
        }
    }

    private void post(PendingSignal letter) {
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
    private Promise<Boolean> isGoneForGood(PendingSignal letter) {
        if (letter.volume() == null) {
            return Workflow.newPromise(true);
        }
        ClusterActivities cluster = Workflow.newActivityStub(
                ClusterActivities.class,
                ActivityPolicies.forChore("Is " + letter.volume() + " deleted or terminated?"));
        return Async.function(cluster::exists, entity.cluster(), letter.volume())
                .handle((exists, failure) -> failure == null && !exists);
    }
}
