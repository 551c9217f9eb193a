package berth.temporal;

import static java.util.Objects.requireNonNull;

import berth.model.id.SnapshotName;
import berth.workflows.info.ClusterContext;
import berth.workflows.ledger.Scheduled;
import berth.workflows.message.Dependant;
import berth.workflows.message.Stamp;
import berth.workflows.message.WorkflowIds;
import berth.workflows.protocol.Start;
import berth.workflows.snapshot.SnapshotWorkflow;
import berth.workflows.snapshot.rules.SnapshotRequest;
import berth.workflows.snapshot.rules.SnapshotState;
import berth.workflows.volume.state.VolumeState;
import io.temporal.client.WithStartWorkflowOperation;
import io.temporal.client.WorkflowClient;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Starts a snapshot's workflow, for the API and for schedules. */
public record SnapshotStarter(EntityClient entities, UpdateSender sender) {
    /** Returns once it is recorded, on its volume and in its own workflow. */
    public void take(
            SnapshotName name,
            VolumeState source,
            Map<String, String> parameters,
            ClusterContext context,
            Stamp stamp,
            @Nullable Scheduled scheduled) {
        source.phase().requireCopyable("Volume " + source.id());
        source.spec().requireHome(source.id(), context.plugin());
        SnapshotRequest request = new SnapshotRequest(
                source.cluster(),
                name,
                UUID.randomUUID().toString(),
                source.id(),
                source.plugin(),
                requireNonNull(source.externalId()),
                source.spec().home(context.plugin()).orElse(null),
                parameters,
                source.spec().credentials(),
                context,
                stamp,
                scheduled,
                null);
        SnapshotState.checkCreate(request, stamp.sentAt());
        String workflowId = WorkflowIds.snapshot(source.cluster(), name);
        Dependant copy = new Dependant(workflowId, request.uid(), "Snapshot " + name, stamp);
        new CopyGuard(entities, sender).whileRecorded(WorkflowIds.volume(source.cluster(), source.id()), copy, () -> {
            define(request);
            return entities.read(workflowId, SnapshotState.class)
                    .filter(made -> !made.state().request().uid().equals(copy.uid()))
                    .isEmpty();
        });
    }

    public void define(SnapshotRequest request) {
        String workflowId = WorkflowIds.snapshot(request.cluster(), request.name());
        boolean accepted = sender.command(workflowId, () -> {
            SnapshotWorkflow workflow =
                    entities.starting(SnapshotWorkflow.class, request.cluster(), workflowId, request.plugin());
            WorkflowClient.executeUpdateWithStart(
                    workflow::define,
                    request,
                    EntityClient.toCompletion(),
                    new WithStartWorkflowOperation<>(workflow::run, Start.<SnapshotState>fresh(null)));
        });
        if (!accepted) {
            throw UpdateSender.stale(workflowId);
        }
    }
}
