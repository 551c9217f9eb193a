package berth.workflows.entity;

import berth.core.ClusterState;
import berth.core.entity.Entity;
import berth.core.entity.Notice;
import berth.core.node.NodeState;
import berth.core.owner.OwnerState;
import berth.core.plugin.PluginState;
import berth.core.snapshot.SnapshotState;
import berth.core.volume.Volume;
import berth.workflows.api.AuditWorkflow;
import berth.workflows.api.ClusterWorkflow;
import berth.workflows.api.ExternalIdWorkflow;
import berth.workflows.api.Inquiries;
import berth.workflows.api.NodeWorkflow;
import berth.workflows.api.OwnerWorkflow;
import berth.workflows.api.Payloads;
import berth.workflows.api.PluginWorkflow;
import berth.workflows.api.SnapshotWorkflow;
import berth.workflows.api.Start;
import berth.workflows.api.VolumeWorkflow;
import io.temporal.common.converter.EncodedValues;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkflowImplementationOptions;
import java.util.function.Consumer;
import java.util.function.Function;

/** The one list of berth's workflows, for workers and for replay. */
public final class Workflows {
    private Workflows() {}

    /** {@code observer} hears of each attach and detach that ends. It must not block. */
    public static void register(Worker worker, Consumer<Notice.Finished> observer) {
        entity(worker, VolumeWorkflow.class, Volume.class, start -> new VolumeRun(start, observer));
        entity(worker, NodeWorkflow.class, NodeState.class, NodeRun::new);
        entity(worker, PluginWorkflow.class, PluginState.class, PluginRun::new);
        entity(worker, ClusterWorkflow.class, ClusterState.class, ClusterRun::new);
        entity(worker, OwnerWorkflow.class, OwnerState.class, OwnerRun::new);
        entity(worker, SnapshotWorkflow.class, SnapshotState.class, SnapshotRun::new);
        worker.registerWorkflowImplementationFactory(ExternalIdWorkflow.class, ExternalIdRun::new);
        worker.registerWorkflowImplementationFactory(AuditWorkflow.class, AuditRun::new);
        worker.registerWorkflowImplementationFactory(AuditWorkflow.Turn.class, AuditRun.InTurn::new);
        worker.registerWorkflowImplementationFactory(Inquiries.Stats.class, InquiryRuns.Stats::new);
        worker.registerWorkflowImplementationFactory(Inquiries.Room.class, InquiryRuns.Room::new);
        worker.registerWorkflowImplementationFactory(Inquiries.Foreign.class, InquiryRuns.Foreign::new);
    }

    /** An entity is built from its input, since a Signal or an Update can be handled before the workflow method begins. */
    private static <W, E extends Entity> void entity(
            Worker worker, Class<W> type, Class<E> state, Function<Start<E>, W> run) {
        worker.registerWorkflowImplementationFactory(
                type, input -> run.apply(start(input, state)), WorkflowImplementationOptions.getDefaultInstance());
    }

    @SuppressWarnings("unchecked") // The class token cannot carry the type argument; the Jackson type beside it does.
    private static <E extends Entity> Start<E> start(EncodedValues input, Class<E> state) {
        return input.get(0, Start.class, Payloads.JSON.getTypeFactory().constructParametricType(Start.class, state));
    }
}
