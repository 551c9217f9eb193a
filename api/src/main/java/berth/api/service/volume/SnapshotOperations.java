package berth.api.service.volume;

import berth.api.service.change.ChangeContext;
import berth.api.service.change.ChangeResult;
import berth.api.service.change.ChangeSender;
import berth.api.service.change.ChangeTarget;
import berth.api.service.change.WorkflowWaiter;
import berth.api.service.lookup.EntityLookup;
import berth.model.id.ClusterId;
import berth.model.id.ExternalSnapshotId;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.id.ScheduleName;
import berth.model.id.SnapshotName;
import berth.model.id.VolumeId;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.model.secret.Credentials;
import berth.temporal.CopyGuard;
import berth.temporal.EntityClient;
import berth.temporal.FilteredList;
import berth.temporal.Page;
import berth.temporal.SnapshotStarter;
import berth.temporal.StoredEntity;
import berth.temporal.TemporalCalls;
import berth.temporal.UpdateSender;
import berth.workflows.entity.Phase;
import berth.workflows.message.WorkflowIds;
import berth.workflows.plugin.rules.PluginState;
import berth.workflows.protocol.Attributes;
import berth.workflows.snapshot.SnapshotWorkflow;
import berth.workflows.snapshot.rules.SnapshotRequest;
import berth.workflows.snapshot.rules.SnapshotState;
import berth.workflows.snapshot.rules.SnapshotView;
import berth.workflows.volume.state.VolumeState;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Snapshots: taken, read and deleted. */
public final class SnapshotOperations {
    private final EntityClient entities;
    private final EntityLookup lookup;
    private final ChangeSender sender;
    private final WorkflowWaiter waiter;
    private final CopyGuard copies;

    /** What a PUT asks for. */
    public sealed interface Wanted {}

    public record Taken(VolumeId volume, Map<String, String> parameters) implements Wanted {}

    public record Registered(
            PluginName plugin,
            ExternalSnapshotId externalId,
            @Nullable NodeId node,
            Credentials credentials) implements Wanted {}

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

    public Page<SnapshotView> list(
            ClusterId cluster,
            @Nullable VolumeId volume,
            @Nullable ScheduleName schedule,
            int limit,
            @Nullable String after) {
        String query = Attributes.living(SnapshotWorkflow.TYPE, cluster);
        Predicate<SnapshotState> filter =
                snapshot -> (volume == null || volume.equals(snapshot.request().volume()))
                        && (schedule == null
                                || Optional.ofNullable(snapshot.request().scheduled())
                                        .filter(origin -> origin.schedule().equals(schedule))
                                        .isPresent());
        return (volume == null && schedule == null
                        ? entities.list(query, SnapshotState.class, limit, after)
                        : new FilteredList<>(entities, query, SnapshotState.class, filter).page(limit, after))
                .map(page -> page.stream()
                        .flatMap(each -> find(Optional.of(each)).stream())
                        .sorted(Comparator.comparing(SnapshotView::name))
                        .toList());
    }

    public CompletableFuture<ChangeResult<SnapshotView>> put(ChangeContext change, SnapshotName name, Wanted wanted) {
        String workflowId = WorkflowIds.snapshot(change.cluster(), name);
        return sender.submit(change, ChangeTarget.of(workflowId), () -> {
            Optional<SnapshotState> existing = resume(workflowId);
            if (existing.isEmpty()) {
                // The run that a later DELETE ended cannot refuse this request itself.
                entities.read(workflowId, SnapshotState.class)
                        .ifPresent(last -> last.state().requireNotOvertaken(change.stamp()));
            }
            if (wanted instanceof Taken taken) {
                existing.ifPresentOrElse(
                        found -> found.checkRepeat(taken.volume, taken.parameters, null),
                        () -> take(change, name, taken));
            } else if (wanted instanceof Registered registered) {
                existing.ifPresentOrElse(
                        found -> found.checkRepeat(
                                null,
                                Map.of(),
                                found.request().plugin().equals(registered.plugin) ? registered.externalId : null),
                        () -> register(change, name, registered));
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
            ChangeContext change, SnapshotName name, boolean force, boolean destroy) {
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
                    () -> entities.running(SnapshotWorkflow.class, workflowId)
                            .delete(force, change.stamp(), destroy))) {
                throw UpdateSender.stale(workflowId);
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

    public static Optional<SnapshotView> find(Optional<StoredEntity<SnapshotState>> read) {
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
            Optional.ofNullable(request.volume())
                    .flatMap(id -> entities.living(WorkflowIds.volume(request.cluster(), id), VolumeState.class))
                    .map(StoredEntity::state)
                    .filter(volume -> volume.plugin().equals(request.plugin())
                            && !volume.spec()
                                    .credentials()
                                    .equals(snapshot.state().credentials())
                            && Objects.equals(request.source(), volume.externalId()))
                    .ifPresent(volume -> sender.command(
                            workflowId,
                            () -> entities.running(SnapshotWorkflow.class, workflowId)
                                    .renewCredentials(volume.spec().credentials())));
        });
        return found.map(StoredEntity::state);
    }

    private void take(ChangeContext change, SnapshotName name, Taken taken) {
        VolumeState source = new SourceResolver(entities, change.cluster())
                .volume(taken.volume, "volume")
                .state();
        new SnapshotStarter(entities, sender)
                .take(
                        name,
                        source,
                        taken.parameters,
                        lookup.clusterContext(change.cluster(), source.plugin()),
                        change.stamp(),
                        null);
    }

    private void register(ChangeContext change, SnapshotName name, Registered registered) {
        new SnapshotStarter(entities, sender)
                .define(new SnapshotRegistration(entities, lookup).request(change, name, registered));
    }
}
