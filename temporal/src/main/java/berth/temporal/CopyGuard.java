package berth.temporal;

import berth.model.id.ClusterId;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.model.spec.Source;
import berth.workflows.entity.Dependants;
import berth.workflows.message.Dependant;
import berth.workflows.message.Stamp;
import berth.workflows.message.WorkflowIds;
import berth.workflows.protocol.Attributes;
import berth.workflows.protocol.CopySource;
import berth.workflows.snapshot.SnapshotWorkflow;
import berth.workflows.snapshot.rules.SnapshotState;
import berth.workflows.step.SendWindow;
import berth.workflows.volume.VolumeWorkflow;
import berth.workflows.volume.state.VolumeState;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Keeps the source of a snapshot, clone or restore until the copy is cut. The source's own workflow refuses its deletion. */
public final class CopyGuard {
    private final EntityClient entities;
    private final UpdateSender sender;

    public CopyGuard(EntityClient entities, UpdateSender sender) {
        this.entities = entities;
        this.sender = sender;
    }

    /** For a worker, which sends one Update at a time. */
    public static CopyGuard direct(EntityClient entities) {
        return new CopyGuard(entities, UpdateSender.DIRECT);
    }

    /** Records the copy on its source, and then asks for it. {@code ask} returns whether it made that very record. */
    public void whileRecorded(String source, Dependant copy, BooleanSupplier ask) {
        if (!sender.command(
                source,
                () -> entities.client()
                        .newUntypedWorkflowStub(source)
                        .update(CopySource.ADD_DEPENDANT, Void.class, copy))) {
            throw UpdateSender.stale(source);
        }
        boolean mayExist = true;
        try {
            mayExist = ask.getAsBoolean();
        } catch (Refusal refusal) {
            mayExist = refusal.status() == ProblemCode.UNAVAILABLE.status();
            throw refusal;
        } finally {
            if (!mayExist) {
                release(source, copy);
            }
        }
    }

    /** Drops the records of copies that are done and have yet to say so, or whose request never arrived. */
    public void releaseFinished(String source, Dependants dependants) {
        dependants.all().stream().takeWhile(copy -> !needsSource(copy)).forEach(copy -> release(source, copy));
    }

    /** For a source that 0.1.0's API made, and copied without a record. Only a list has those copies. */
    public void requireNoUnrecordedCopy(
            ClusterId cluster, String source, Predicate<Source> isClone, Predicate<SnapshotState> isSnapshot) {
        Threads.pause(LostWorkflows.LIST_LAG);
        Stream<String> snapshots = unsettled(
                        cluster,
                        SnapshotWorkflow.TYPE,
                        SnapshotState.class,
                        each -> isSnapshot.test(each) && each.needsSource())
                .map(each -> "Snapshot " + each.request().name());
        Stream<String> volumes = unsettled(
                        cluster,
                        VolumeWorkflow.TYPE,
                        VolumeState.class,
                        each -> each.storage().needsSource()
                                && each.spec().source() != null
                                && isClone.test(each.spec().source()))
                .map(each -> "Volume " + each.id());
        Stream.concat(snapshots, volumes).findFirst().ifPresent(copy -> {
            throw Dependants.inUse(copy, source);
        });
    }

    private <T> Stream<T> unsettled(ClusterId cluster, String type, Class<T> state, Predicate<T> isCopy) {
        return entities.all(Attributes.living(type, cluster) + " AND " + Attributes.unsettled(), state).stream()
                .filter(listed -> isCopy.test(listed.state()))
                .flatMap(listed -> entities.living(listed.workflowId(), state).stream())
                .map(StoredEntity::state)
                .filter(isCopy);
    }

    private boolean needsSource(Dependant copy) {
        Optional<Boolean> needs = WorkflowIds.isSnapshot(copy.workflowId())
                ? entities.read(copy.workflowId(), SnapshotState.class)
                        .map(StoredEntity::state)
                        .filter(each -> each.request().uid().equals(copy.uid()))
                        .map(SnapshotState::needsSource)
                : entities.read(copy.workflowId(), VolumeState.class)
                        .map(StoredEntity::state)
                        .filter(each -> each.uid().equals(copy.uid()))
                        .map(each -> each.storage().needsSource());
        return needs.orElseGet(() -> copy.stamp()
                .sentAt()
                .plus(Stamp.LIFETIME)
                .plus(SendWindow.CLOCK_SKEW)
                .isAfter(Instant.now()));
    }

    private void release(String source, Dependant copy) {
        TemporalCalls.ifRunning(
                () -> entities.client().newUntypedWorkflowStub(source).signal(CopySource.COPY_DONE, copy.uid()));
    }
}
