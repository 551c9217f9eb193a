package berth.api.service.volume;

import static java.util.Objects.requireNonNull;

import berth.api.service.change.ChangeContext;
import berth.api.service.change.ChangeResult;
import berth.api.service.change.ChangeSender;
import berth.api.service.change.ChangeTarget;
import berth.api.service.change.WorkflowWaiter;
import berth.api.service.lookup.EntityLookup;
import berth.model.id.ClusterId;
import berth.model.id.SnapshotName;
import berth.model.id.VolumeId;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.temporal.EntityClient;
import berth.temporal.Page;
import berth.temporal.StoredEntity;
import berth.temporal.TemporalCalls;
import berth.workflows.entity.Phase;
import berth.workflows.info.ClusterContext;
import berth.workflows.message.Dependant;
import berth.workflows.message.WorkflowIds;
import berth.workflows.plugin.rules.PluginState;
import berth.workflows.protocol.Attributes;
import berth.workflows.protocol.Start;
import berth.workflows.snapshot.SnapshotWorkflow;
import berth.workflows.snapshot.rules.SnapshotRequest;
import berth.workflows.snapshot.rules.SnapshotState;
import berth.workflows.snapshot.rules.SnapshotView;
import berth.workflows.volume.state.VolumeState;
import io.temporal.client.WithStartWorkflowOperation;
import io.temporal.client.WorkflowClient;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Snapshots: taken, read and deleted. */
public final class SnapshotOperations {
    private final EntityClient entities;
    private final EntityLookup lookup;
    private final ChangeSender sender;
    private final WorkflowWaiter waiter;
    private final CopyGuard copies;

    public SnapshotOperations(EntityClient entities, EntityLookup lookup, ChangeSender sender, WorkflowWaiter waiter) {
        this.entities = entities;
        this.lookup = lookup;
        this.sender = sender;
        this.waiter = waiter;
        this.copies = new CopyGuard(entities, sender);
    }

    public SnapshotView get(ClusterId cluster, SnapshotName name) {
        Optional<StoredEntity<SnapshotState>> read =
                entities.read(WorkflowIds.snapshot(cluster, name), SnapshotState.class);
        return find(read)
                .orElseThrow(() -> read.flatMap(ended -> ended.state().refusal())
                        .map(refusal -> ProblemCode.UNKNOWN_SNAPSHOT.refusal(
                                "Snapshot %s does not exist, because it was refused. %s", name, refusal.detail()))
                        .orElseGet(() -> ProblemCode.UNKNOWN_SNAPSHOT.refusal(
                                "Cluster %s has no snapshot %s. Check the name with berth snapshot list.",
                                cluster, name)));
    }

    public Page<SnapshotView> list(ClusterId cluster, int limit, @Nullable String after) {
        return entities.list(Attributes.living(SnapshotWorkflow.TYPE, cluster), SnapshotState.class, limit, after)
                .map(page -> page.stream()
                        .flatMap(each -> find(Optional.of(each)).stream())
                        .sorted(Comparator.comparing(SnapshotView::name))
                        .toList());
    }

    public CompletableFuture<ChangeResult<SnapshotView>> put(
            ChangeContext change, SnapshotName name, VolumeId volume, Map<String, String> parameters) {
        String workflowId = WorkflowIds.snapshot(change.cluster(), name);
        return sender.submit(change, ChangeTarget.of(workflowId), () -> {
            Optional<SnapshotState> existing = resume(workflowId);
            if (existing.isPresent()) {
                existing.get().checkRepeat(volume, parameters);
            } else {
                take(
                        change,
                        name,
                        workflowId,
                        new SourceResolver(entities, change.cluster())
                                .volume(volume, "volume")
                                .state(),
                        parameters);
            }
            return waiter.until(workflowId, SnapshotState.class, change.waitLeft(), read -> {
                SnapshotView view = find(read)
                        .orElseThrow(() -> read.flatMap(ended -> ended.state().refusal())
                                .map(Refusal::new)
                                .orElseGet(() -> ProblemCode.SNAPSHOT_CONFLICT.refusal(
                                        "Snapshot %s was deleted while this request waited.", name)));
                return new ChangeResult<>(view, view.state() == Phase.READY);
            });
        });
    }

    /** The value is empty if there was no such snapshot. {@code force} gives up on a call that the driver keeps refusing. */
    public CompletableFuture<ChangeResult<Optional<SnapshotView>>> delete(
            ChangeContext change, SnapshotName name, boolean force) {
        String workflowId = WorkflowIds.snapshot(change.cluster(), name);
        return sender.submit(change, ChangeTarget.of(workflowId), () -> {
            entities.freezes().requireThawed(change.cluster(), "snapshot is deleted");
            SnapshotState found = resume(workflowId).orElse(null);
            if (found == null) {
                lookup.requireCluster(change.cluster());
                entities.signalWithStart(
                        SnapshotWorkflow.TYPE,
                        change.cluster(),
                        workflowId,
                        SnapshotWorkflow.FORESTALL,
                        change.stampOfSignal());
                return CompletableFuture.completedFuture(new ChangeResult<>(Optional.<SnapshotView>empty(), true));
            }
            copies.releaseFinished(workflowId, found.dependants());
            if (found.request().stamp().api() == null) {
                copies.requireNoUnrecordedCopy(
                        change.cluster(),
                        "snapshot " + name,
                        source -> name.equals(source.snapshot()),
                        snapshot -> false);
            }
            if (!sender.command(
                    workflowId,
                    () -> entities.running(SnapshotWorkflow.class, workflowId).delete(force, change.stamp()))) {
                throw ChangeSender.stale(workflowId);
            }
            return waiter.until(workflowId, SnapshotState.class, change.waitLeft(), read -> {
                Optional<StoredEntity<SnapshotState>> same = read.filter(each ->
                        each.state().request().uid().equals(found.request().uid()));
                return new ChangeResult<>(
                        same.map(each -> each.state().view(each.seen())),
                        find(same).isEmpty());
            });
        });
    }

    static Optional<SnapshotView> find(Optional<StoredEntity<SnapshotState>> read) {
        return read.filter(each -> each.living() && !each.state().ended())
                .map(each -> each.state().view(each.seen()));
    }

    /** Readies an existing snapshot for a request: restarted if it was terminated, and with its plugin's settings and its volume's secrets as they are now. */
    private Optional<SnapshotState> resume(String workflowId) {
        Optional<StoredEntity<SnapshotState>> found = entities.living(workflowId, SnapshotState.class)
                .filter(each -> !each.state().ended());
        found.ifPresent(snapshot -> {
            SnapshotRequest request = snapshot.state().request();
            entities.reviveIfTerminated(SnapshotWorkflow.TYPE, snapshot, request.plugin());
            entities.living(WorkflowIds.plugin(request.cluster(), request.plugin()), PluginState.class)
                    .map(plugin -> plugin.state().info())
                    .filter(info ->
                            !info.settingsOrDefaults().equals(snapshot.state().pluginSettings()))
                    .ifPresent(info -> TemporalCalls.ifRunning(() ->
                            entities.running(SnapshotWorkflow.class, workflowId).controllerChanged(info)));
            entities.living(WorkflowIds.volume(request.cluster(), request.volume()), VolumeState.class)
                    .map(StoredEntity::state)
                    .filter(volume -> volume.plugin().equals(request.plugin())
                            && !volume.spec()
                                    .credentials()
                                    .equals(snapshot.state().credentials())
                            && request.source().equals(volume.externalId()))
                    .ifPresent(volume -> sender.command(
                            workflowId,
                            () -> entities.running(SnapshotWorkflow.class, workflowId)
                                    .renewCredentials(volume.spec().credentials())));
        });
        return found.map(StoredEntity::state);
    }

    private void take(
            ChangeContext change,
            SnapshotName name,
            String workflowId,
            VolumeState source,
            Map<String, String> parameters) {
        source.phase().requireCopyable("Volume " + source.id());
        // The run that a later DELETE ended cannot refuse this request itself.
        entities.read(workflowId, SnapshotState.class)
                .ifPresent(last -> last.state().requireNotOvertaken(change.stamp()));
        ClusterContext context = lookup.clusterContext(change.cluster(), source.plugin());
        source.spec().requireHome(source.id(), context.plugin());
        SnapshotRequest request = new SnapshotRequest(
                change.cluster(),
                name,
                UUID.randomUUID().toString(),
                source.id(),
                source.plugin(),
                requireNonNull(source.externalId()),
                source.spec().home(context.plugin()).orElse(null),
                parameters,
                source.spec().credentials(),
                context,
                change.stamp());
        SnapshotState.checkCreate(request, Instant.now());
        Dependant copy = new Dependant(workflowId, request.uid(), "Snapshot " + name, change.stamp());
        copies.whileRecorded(WorkflowIds.volume(change.cluster(), source.id()), copy, () -> {
            define(workflowId, request);
            return entities.read(workflowId, SnapshotState.class)
                    .filter(made -> !made.state().request().uid().equals(copy.uid()))
                    .isEmpty();
        });
    }

    private void define(String workflowId, SnapshotRequest request) {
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
            throw ChangeSender.stale(workflowId);
        }
    }
}
