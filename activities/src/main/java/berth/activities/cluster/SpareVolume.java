package berth.activities.cluster;

import static java.util.Objects.requireNonNull;

import berth.model.problem.Problem;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.temporal.CopyGuard;
import berth.temporal.EntityClient;
import berth.temporal.NoAnswer;
import berth.temporal.StoredEntity;
import berth.temporal.TemporalCalls;
import berth.temporal.Threads;
import berth.temporal.VolumeAdoption;
import berth.workflows.entity.Phase;
import berth.workflows.ledger.Disk;
import berth.workflows.message.Dependant;
import berth.workflows.message.RevertCall;
import berth.workflows.message.RevertOrder;
import berth.workflows.message.Stamp;
import berth.workflows.message.WorkflowIds;
import berth.workflows.protocol.Start;
import berth.workflows.snapshot.rules.SnapshotState;
import berth.workflows.volume.VolumeWorkflow;
import berth.workflows.volume.request.DefineRequest;
import berth.workflows.volume.rules.Volume;
import berth.workflows.volume.state.VolumeState;
import com.google.common.collect.Comparators;
import io.temporal.client.WithStartWorkflowOperation;
import io.temporal.client.WorkflowClient;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;

/** Makes the spare volume of a revert, and has it exchange disks. It can be run again from any point. */
final class SpareVolume {
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(2);

    private final EntityClient entities;
    private final RevertCall call;
    private final RevertOrder order;
    private final String workflowId;

    SpareVolume(EntityClient entities, RevertCall call) {
        this.entities = entities;
        this.call = call;
        this.order = call.order();
        this.workflowId = WorkflowIds.volume(call.cluster(), order.spare());
    }

    RevertCall.Outcome exchange() {
        for (Duration pause = Duration.ofMillis(25); ; pause = Comparators.min(pause.multipliedBy(2), LONGEST_PAUSE)) {
            try {
                Optional<Disk> disk = advance();
                if (disk.isPresent()) {
                    return new RevertCall.Outcome(disk.get(), null);
                }
            } catch (Refusal refusal) {
                if (refusal.status() != ProblemCode.UNAVAILABLE.status()) {
                    return new RevertCall.Outcome(null, refusal.problem());
                }
                if (refusal.problem().code() != ProblemCode.STALE_REQUEST) {
                    throw refusal;
                }
            }
            if (!Threads.pause(pause)) {
                throw new NoAnswer();
            }
        }
    }

    /** Empty while it is not ready. It refuses only while no spare of this revert is left. */
    private Optional<Disk> advance() {
        StoredEntity<VolumeState> spare = entities.read(workflowId, VolumeState.class)
                .filter(found -> found.state().uid().equals(order.uid()))
                .orElse(null);
        if (spare == null) {
            create();
            return Optional.empty();
        }
        if (!spare.living()) {
            throw new Refusal(spare.state()
                    .storage()
                    .creationRefusal()
                    .orElse(new Problem(
                            ProblemCode.VOLUME_CONFLICT,
                            "The revert was called off, since volume " + order.spare() + " was deleted.")));
        }
        entities.reviveIfTerminated(VolumeWorkflow.TYPE, spare, order.spec().plugin());
        return spare.state().phase() != Phase.READY
                ? Optional.empty()
                : TemporalCalls.ifFound(
                        () -> entities.running(VolumeWorkflow.class, workflowId).exchange(order, call.volume()));
    }

    private void create() {
        String source = WorkflowIds.snapshot(call.cluster(), order.snapshot());
        if (entities.living(source, SnapshotState.class)
                .filter(found -> Objects.equals(
                        found.state().view(found.seen()).externalId(),
                        requireNonNull(order.spec().source()).externalSnapshot()))
                .isEmpty()) {
            throw ProblemCode.UNKNOWN_SOURCE.refusal(
                    "Snapshot %s was deleted before the revert could read it.", order.snapshot());
        }
        Stamp stamp = Stamp.ofWorker(order.stamp().by(), Instant.now());
        DefineRequest request = new DefineRequest(
                call.cluster(),
                order.spare(),
                order.uid(),
                order.spec(),
                false,
                false,
                null,
                source,
                new VolumeAdoption(entities, call.cluster())
                        .context(order.spec().plugin()),
                stamp,
                call.volume().id());
        if (entities.living(workflowId, VolumeState.class)
                .filter(other -> !other.state().uid().equals(order.uid()))
                .isPresent()) {
            throw ProblemCode.VOLUME_CONFLICT.refusal(
                    "Volume %s exists already. Revert again, which picks another ID.", order.spare());
        }
        CopyGuard.direct(entities)
                .whileRecorded(
                        source,
                        new Dependant(
                                workflowId,
                                order.uid(),
                                "The revert of volume " + call.volume().id(),
                                stamp),
                        () -> TemporalCalls.call(() -> {
                            VolumeWorkflow workflow = entities.starting(
                                    VolumeWorkflow.class,
                                    call.cluster(),
                                    workflowId,
                                    order.spec().plugin());
                            WorkflowClient.executeUpdateWithStart(
                                    workflow::define,
                                    request,
                                    EntityClient.toCompletion(),
                                    new WithStartWorkflowOperation<>(workflow::run, Start.<Volume>fresh(null)));
                            return true;
                        }));
    }
}
