package berth.activities.cluster;

import berth.model.id.VolumeId;
import berth.model.problem.Problem;
import berth.model.problem.ProblemCode;
import berth.temporal.EntityClient;
import berth.temporal.StoredEntity;
import berth.temporal.TemporalCalls;
import berth.workflows.externalid.ExternalIdWorkflow;
import berth.workflows.message.WorkflowIds;
import berth.workflows.protocol.Attributes;
import berth.workflows.step.Call;
import berth.workflows.step.Reply;
import berth.workflows.volume.state.VolumeState;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.client.WorkflowExecutionAlreadyStarted;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import io.temporal.client.WorkflowTargetOptions;
import java.util.Map;
import java.util.Optional;

/** Lets only one volume have an external ID. The lock is a running workflow, since workflow IDs are unique. */
final class ExternalIdLocks {
    private final EntityClient entities;

    ExternalIdLocks(EntityClient entities) {
        this.entities = entities;
    }

    Reply.Verdict reserve(Call.Reservation call) {
        while (!tryStart(call)) {
            Optional<StoredEntity<VolumeId>> lock =
                    entities.read(workflowId(call), VolumeId.class).filter(StoredEntity::running);
            if (lock.isPresent() && lock.get().state().equals(call.volume())) {
                break;
            }
            if (lock.isPresent() && stillHolds(lock.get().state(), call)) {
                String detail =
                        "External ID %s of plugin %s is already volume %s. Use that, or delete it without destroy first."
                                .formatted(
                                        call.externalId(),
                                        call.plugin(),
                                        lock.get().state());
                return new Reply.Verdict(new Problem(ProblemCode.VOLUME_CONFLICT, detail), null);
            }
            lock.ifPresent(this::unlock);
        }
        return Reply.Verdict.YES;
    }

    void release(Call.Reservation call) {
        entities.read(workflowId(call), VolumeId.class)
                .filter(lock -> lock.running() && lock.state().equals(call.volume()))
                .ifPresent(this::unlock);
    }

    private boolean tryStart(Call.Reservation call) {
        WorkflowOptions options = EntityClient.options(call.cluster(), workflowId(call), call.plugin())
                .setMemo(Map.of(Attributes.MEMO, call.volume()))
                .build();
        return TemporalCalls.call(() -> {
            try {
                entities.client()
                        .newUntypedWorkflowStub(ExternalIdWorkflow.TYPE, options)
                        .start(call.volume(), call.externalId());
                return true;
            } catch (WorkflowExecutionAlreadyStarted taken) {
                return false;
            }
        });
    }

    /** A lock is stale if its volume's workflow was terminated and has since passed out of retention. */
    private boolean stillHolds(VolumeId holder, Call.Reservation call) {
        return entities.living(WorkflowIds.volume(call.cluster(), holder), VolumeState.class)
                .map(StoredEntity::state)
                .filter(volume -> volume.plugin().equals(call.plugin())
                        && call.externalId().equals(volume.externalId())
                        && !volume.revert().handsDiskTo(call.volume()))
                .isPresent();
    }

    /** Signals this exact run, so that a lock that another volume has just taken is not released. */
    private void unlock(StoredEntity<VolumeId> lock) {
        WorkflowStub run = entities.client()
                .newUntypedWorkflowStub(WorkflowTargetOptions.newBuilder()
                        .setWorkflowExecution(WorkflowExecution.newBuilder()
                                .setWorkflowId(lock.workflowId())
                                .setRunId(lock.runId())
                                .build())
                        .build());
        TemporalCalls.ifRunning(() -> {
            run.signal(ExternalIdWorkflow.RELEASE);
            run.getResult(Void.class);
        });
    }

    private static String workflowId(Call.Reservation call) {
        return WorkflowIds.external(call.cluster(), call.plugin(), call.externalId());
    }
}
