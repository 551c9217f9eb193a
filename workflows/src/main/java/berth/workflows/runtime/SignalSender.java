package berth.workflows.runtime;

import berth.workflows.activity.ActivityPolicies;
import berth.workflows.activity.ClusterActivities;
import berth.workflows.entity.Change;
import berth.workflows.entity.Entity;
import berth.workflows.entity.Outbox;
import berth.workflows.message.Message;
import io.temporal.workflow.Async;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/** Sends what is due in an entity's {@link Outbox}, and tells it how each Signal ended. */
final class SignalSender {
    private final Entity entity;
    private final Outbox outbox;
    private final Signals signals;
    private final RulesUpgrade rules;
    private final Consumer<Consumer<Instant>> events;

    SignalSender(Entity entity, Signals signals, RulesUpgrade rules, Consumer<Consumer<Instant>> events) {
        this.entity = entity;
        this.outbox = entity.memo().outbox();
        this.signals = signals;
        this.rules = rules;
        this.events = events;
    }

    void sendDue(Instant now) {
        if (entity.ended()) {
            outbox.retryNow(now); // One last attempt, so that the run can end.
        }
        outbox.takeDue(now, entity.memo().rules()).forEach(this::send);
    }

    private void send(String workflowId, List<Message> batch) {
        Message message = batch.get(0);
        Promise<Void> signal = batch.size() == 1 ? signals.send(workflowId, message) : Signals.batch(workflowId, batch);
        signal.handle((sent, failure) -> {
            if (failure == null) {
                events.accept(now -> outbox.done(workflowId));
            } else {
                isGone(workflowId, message).thenApply(gone -> {
                    events.accept(now -> outbox.failed(workflowId, gone, entity, now));
                    return true;
                });
            }
            return true;
        });
    }

    /** A failed Signal does not tell a workflow that has ended from a terminated one, which can be started again. */
    private Promise<Boolean> isGone(String workflowId, Message message) {
        ClusterActivities cluster = Workflow.newActivityStub(
                ClusterActivities.class,
                ActivityPolicies.forChore("Has " + workflowId + " ended, or was it terminated?"));
        Promise<Boolean> exists;
        if (rules.current().has(Change.RETRY_SIGNALS)) {
            exists = Async.function(cluster::workflowExists, workflowId);
        } else if (message instanceof Message.ToVolume m) {
            exists = Async.function(cluster::exists, entity.memo().cluster(), m.volume());
        } else {
            return Workflow.newPromise(true);
        }
        return exists.handle((found, failure) -> failure == null && !found);
    }
}
