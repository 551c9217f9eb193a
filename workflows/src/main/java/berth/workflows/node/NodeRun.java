package berth.workflows.node;

import static java.util.Objects.requireNonNullElse;

import berth.model.id.PluginName;
import berth.model.problem.ProblemCode;
import berth.workflows.activity.ActivityPolicies;
import berth.workflows.activity.PingActivity;
import berth.workflows.info.ClusterSettings;
import berth.workflows.info.ControllerInfo;
import berth.workflows.message.DeferredCleanup;
import berth.workflows.message.Message;
import berth.workflows.message.NodeClaim;
import berth.workflows.message.Stamp;
import berth.workflows.node.rules.LedgerSummary;
import berth.workflows.node.rules.NodeReport;
import berth.workflows.node.rules.NodeState;
import berth.workflows.progress.Observation;
import berth.workflows.protocol.RefusalFailures;
import berth.workflows.protocol.Start;
import berth.workflows.protocol.VolumeSignals;
import berth.workflows.runtime.EntityLoop;
import berth.workflows.runtime.Signals;
import berth.workflows.step.TaskQueues;
import io.temporal.failure.ActivityFailure;
import io.temporal.workflow.Async;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;

/** One run of a node's workflow. */
public final class NodeRun implements NodeWorkflow {
    private final EntityLoop<NodeState> loop;
    private final NodeState node;

    public NodeRun(Start<NodeState> start) {
        loop = new EntityLoop<>(start, this::signal);
        node = loop.entity();
    }

    @Override
    public void run(Start<NodeState> start) {
        loop.run();
    }

    @Override
    public void checkOrder(Order order, Stamp stamp) {
        RefusalFailures.validate(() -> {
            stamp.requireFresh(EntityLoop.now());
            node.orders().requireLatest(stamp, "node " + node.name());
        });
    }

    @Override
    public void order(Order order, Stamp stamp) {
        if (order == Order.FENCE && !node.fenced() && !node.fencing() && answersPing()) {
            throw RefusalFailures.toFailure(ProblemCode.NODE_ALIVE.refusal(
                    "The worker of node %s answers, so its host is not off. Drain it instead; if it is cut from its storage, force the fence (--force).",
                    node.name()));
        }
        // An order that came during the ping was read later.
        if (node.orders().anyAfter(stamp)) {
            throw RefusalFailures.toFailure(ProblemCode.OVERTAKEN.refusal(
                    "A later order for node %s came while its worker was being pinged.", node.name()));
        }
        loop.applyAndShow(now -> {
            node.orders().add(stamp);
            switch (order) {
                case DRAIN, DELETE -> node.ordered().drained(stamp.sentAt());
                case FENCE, FORCE_FENCE -> node.ordered().fenced(stamp.sentAt());
                case UNFENCE -> node.ordered().unfenced(stamp.sentAt());
                case UNDRAIN -> {}
            }
            switch (order) {
                case DRAIN -> node.drain(true, now);
                case UNDRAIN -> node.drain(false, now);
                case FENCE, FORCE_FENCE -> node.askToFence(order == Order.FORCE_FENCE, now);
                case UNFENCE -> node.liftFence(now);
                case DELETE -> node.retire(now);
            }
        });
        if (stamp.api() == null && node.fencing()) {
            awaitFence();
        }
    }

    @Override
    public void report(NodeReport report) {
        loop.applyAndShow(now -> node.reported(report, now));
    }

    @Override
    public void checkLedger(LedgerSummary ledger) {
        RefusalFailures.validate(() -> node.checkLedger(ledger));
    }

    @Override
    public void reportLedger(LedgerSummary ledger) {
        loop.apply(now -> node.ledgerReported(ledger, now));
    }

    @Override
    public void confirmOrder() {
        loop.apply(now -> {
            node.retryNow(now);
            node.announce(now);
        });
    }

    @Override
    public void clusterConfigured(ClusterSettings settings) {
        loop.apply(now -> {
            node.settings().add(settings);
            node.announce(now);
        });
    }

    @Override
    public void pluginConfigured(PluginName plugin, ControllerInfo info) {
        loop.apply(now -> {
            node.settings().add(plugin, info);
            node.announce(now);
        });
    }

    @Override
    public void claim(NodeClaim claim) {
        loop.apply(now -> node.claimed(claim, now));
    }

    @Override
    public void leave(Message.LeaveNode message) {
        loop.apply(now -> node.left(message.volume(), message.forced()));
    }

    @Override
    public void owe(DeferredCleanup cleanup) {
        loop.apply(now -> node.defer(cleanup));
    }

    @Override
    public void idShared(Message.NodeIdShared message) {
        loop.apply(now -> node.idShared(message, now));
    }

    @Override
    public void clashed(String text) {
        loop.apply(now -> node.clashed(text, now));
    }

    @Override
    public void retryNow() {
        loop.apply(node::retryNow);
    }

    private Promise<Void> signal(String to, Message message) {
        return message instanceof Message.NodeChanged m
                ? Async.procedure(Signals.stub(VolumeSignals.class, to)::nodeChanged, node.updateFor(m))
                : Signals.standard(to, message);
    }

    /** For senders that take the Update's success for the fence's, as 0.1.0's API does. */
    private void awaitFence() {
        Workflow.await(() -> !node.fencing() || node.fenceCommandFailing());
        if (!node.fenced()) {
            throw RefusalFailures.toFailure(ProblemCode.UNAVAILABLE.refusal(
                    "%s",
                    requireNonNullElse(
                            node.view(false, Observation.at(EntityLoop.now()))
                                    .progress()
                                    .reason(),
                            "The fence was called off.")));
        }
    }

    private boolean answersPing() {
        try {
            Workflow.newActivityStub(
                            PingActivity.class,
                            ActivityPolicies.forPing(
                                    TaskQueues.host(node.cluster(), node.name()), "Before fencing " + node.name()))
                    .ping();
            return true;
        } catch (ActivityFailure silence) {
            return false;
        }
    }
}
