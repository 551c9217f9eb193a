package berth.workflows;

import berth.workflows.cluster.ClusterRun;
import berth.workflows.cluster.ClusterWorkflow;
import berth.workflows.cluster.rules.ClusterState;
import berth.workflows.entity.Entity;
import berth.workflows.externalid.ExternalIdRun;
import berth.workflows.externalid.ExternalIdWorkflow;
import berth.workflows.freeze.FreezeRun;
import berth.workflows.freeze.FreezeWorkflow;
import berth.workflows.freeze.rules.FreezeState;
import berth.workflows.gc.AuditRun;
import berth.workflows.gc.AuditWorkflow;
import berth.workflows.inquiry.Inquiries;
import berth.workflows.inquiry.InquiryRuns;
import berth.workflows.message.FinishedAttachment;
import berth.workflows.node.NodeRun;
import berth.workflows.node.NodeWorkflow;
import berth.workflows.node.rules.NodeState;
import berth.workflows.owner.OwnerRun;
import berth.workflows.owner.OwnerWorkflow;
import berth.workflows.owner.rules.OwnerState;
import berth.workflows.plugin.PluginRun;
import berth.workflows.plugin.PluginWorkflow;
import berth.workflows.plugin.rules.PluginState;
import berth.workflows.protocol.Payloads;
import berth.workflows.protocol.Start;
import berth.workflows.schedule.ScheduleRun;
import berth.workflows.schedule.ScheduleWorkflow;
import berth.workflows.schedule.rules.ScheduleState;
import berth.workflows.snapshot.SnapshotRun;
import berth.workflows.snapshot.SnapshotWorkflow;
import berth.workflows.snapshot.rules.SnapshotState;
import berth.workflows.volume.VolumeRun;
import berth.workflows.volume.VolumeWorkflow;
import berth.workflows.volume.rules.Volume;
import berth.workflows.volumeclass.ClassRun;
import berth.workflows.volumeclass.ClassWorkflow;
import berth.workflows.volumeclass.rules.ClassState;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import io.temporal.common.converter.EncodedValues;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkflowImplementationOptions;
import java.io.IOException;
import java.util.function.Consumer;
import java.util.function.Function;

/** The one list of berth's workflows, for workers and for replay. */
public final class Workflows {
    private Workflows() {}

    /** {@code observer} hears of each attach and detach that ends. It must not block. */
    public static void register(Worker worker, Consumer<FinishedAttachment> observer) {
        entity(worker, VolumeWorkflow.class, Volume.class, start -> new VolumeRun(start, observer));
        entity(worker, NodeWorkflow.class, NodeState.class, NodeRun::new);
        entity(worker, PluginWorkflow.class, PluginState.class, PluginRun::new);
        entity(worker, ClusterWorkflow.class, ClusterState.class, ClusterRun::new);
        entity(worker, ClassWorkflow.class, ClassState.class, ClassRun::new);
        entity(worker, OwnerWorkflow.class, OwnerState.class, OwnerRun::new);
        entity(worker, SnapshotWorkflow.class, SnapshotState.class, SnapshotRun::new);
        entity(worker, ScheduleWorkflow.class, ScheduleState.class, ScheduleRun::new);
        worker.registerWorkflowImplementationFactory(ScheduleWorkflow.Firing.class, ScheduleRun.Fire::new);
        worker.registerWorkflowImplementationFactory(Inquiries.Snapshots.class, InquiryRuns.Snapshots::new);
        worker.registerWorkflowImplementationFactory(ExternalIdWorkflow.class, ExternalIdRun::new);
        worker.registerWorkflowImplementationFactory(AuditWorkflow.class, AuditRun::new);
        worker.registerWorkflowImplementationFactory(AuditWorkflow.Turn.class, AuditRun.InTurn::new);
        worker.registerWorkflowImplementationFactory(Inquiries.Stats.class, InquiryRuns.Stats::new);
        worker.registerWorkflowImplementationFactory(Inquiries.Room.class, InquiryRuns.Room::new);
        worker.registerWorkflowImplementationFactory(Inquiries.Foreign.class, InquiryRuns.Foreign::new);
        worker.registerWorkflowImplementationFactory(Inquiries.Inventory.class, InquiryRuns.Inventory::new);
        worker.registerWorkflowImplementationFactory(
                FreezeWorkflow.class,
                input -> new FreezeRun(input.get(0, FreezeState.class)),
                WorkflowImplementationOptions.getDefaultInstance());
    }

    /** An entity is built from its input, since a Signal or an Update can be handled before the workflow method begins. */
    private static <W, E extends Entity> void entity(
            Worker worker, Class<W> type, Class<E> state, Function<Start<E>, W> run) {
        worker.registerWorkflowImplementationFactory(
                type, input -> run.apply(start(input, state)), WorkflowImplementationOptions.getDefaultInstance());
    }

    /** Rules must not act on a default in place of a constant that they do not know, so that fails the task. */
    private static <E extends Entity> Start<E> start(EncodedValues input, Class<E> state) {
        try {
            return Payloads.JSON
                    .readerFor(Payloads.JSON.getTypeFactory().constructParametricType(Start.class, state))
                    .without(DeserializationFeature.READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE)
                    .readValue(input.get(0, JsonNode.class));
        } catch (IOException e) {
            throw new IllegalStateException("The stored state cannot be read: " + e.getMessage(), e);
        }
    }
}
