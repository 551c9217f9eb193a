package berth.workflows.entity;

import berth.core.ProblemCode;
import berth.core.Stamp;
import berth.core.entity.Notice;
import berth.core.node.Debt;
import berth.core.node.NodeClaim;
import berth.core.node.NodeReport;
import berth.core.node.NodeState;
import berth.core.step.Queues;
import berth.workflows.api.NodeWorkflow;
import berth.workflows.api.Pingable;
import berth.workflows.api.Refusals;
import berth.workflows.api.Start;
import io.temporal.failure.ActivityFailure;
import io.temporal.workflow.Workflow;

/** One run of a node's workflow. */
final class NodeRun implements NodeWorkflow {
    private final EntityLoop<NodeState> loop;
    private final NodeState node;

    NodeRun(Start<NodeState> start) {
        loop = new EntityLoop<>(start, finished -> {});
        node = loop.entity();
    }

    @Override
    public void run(Start<NodeState> start) {
        loop.run();
    }

    @Override
    public void checkOrder(Order order, Stamp stamp) {
        Refusals.validate(() -> stamp.requireFresh(EntityLoop.now()));
    }

    @Override
    public void order(Order order, Stamp stamp) {
        if (order == Order.FENCE && !node.fenced() && answersPing()) {
            throw Refusals.toFailure(ProblemCode.NODE_ALIVE.refusal(
                    "The worker of node %s answers, so its host is not off. Drain it instead; if it is cut from its storage, fence it with force.",
                    node.name()));
        }
        loop.apply(now -> {
            switch (order) {
                case DRAIN -> node.drain(true, now);
                case UNDRAIN -> node.drain(false, now);
                case FENCE, FORCE_FENCE -> node.fence(now);
                case UNFENCE -> node.liftFence(now);
                case DELETE -> node.retire(now);
            }
        });
    }

    @Override
    public void report(NodeReport report) {
        loop.apply(now -> node.reported(report, now));
    }

    @Override
    public void claim(NodeClaim claim) {
        loop.apply(now -> node.claimed(claim));
    }

    @Override
    public void leave(Notice.LeaveNode notice) {
        loop.apply(now -> node.left(notice.volume(), notice.forced()));
    }

    @Override
    public void owe(Debt debt) {
        loop.apply(now -> node.owe(debt));
    }

    @Override
    public void retryNow() {
        loop.apply(node::retryNow);
    }

    private boolean answersPing() {
        try {
            Workflow.newActivityStub(
                            Pingable.class,
                            Policies.forPing(Queues.host(node.cluster(), node.name()), "Before fencing " + node.name()))
                    .ping();
            return true;
        } catch (ActivityFailure silence) {
            return false;
        }
    }
}
