package berth.api.service;

import berth.io.SecretKeys;
import berth.model.csi.Feature;
import berth.model.id.ClusterId;
import berth.model.id.VolumeId;
import berth.model.problem.Problem;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.model.report.TimelineEntry;
import berth.model.report.VolumeStats;
import berth.temporal.EntityClient;
import berth.temporal.Page;
import berth.temporal.StoredEntity;
import berth.temporal.TemporalCalls;
import berth.workflows.activity.PluginRef;
import berth.workflows.entity.Phase;
import berth.workflows.info.ClusterContext;
import berth.workflows.info.NodePlugin;
import berth.workflows.inquiry.Inquiries;
import berth.workflows.progress.Blocker;
import berth.workflows.progress.Progress;
import berth.workflows.progress.WaitingFor;
import berth.workflows.protocol.Attributes;
import berth.workflows.protocol.Start;
import berth.workflows.protocol.WorkflowIds;
import berth.workflows.step.NodeTarget;
import berth.workflows.volume.VolumeWorkflow;
import berth.workflows.volume.request.DefineRequest;
import berth.workflows.volume.request.DeleteRequest;
import berth.workflows.volume.state.Volume;
import berth.workflows.volume.state.VolumeState;
import berth.workflows.volume.view.VolumeView;
import io.temporal.client.WithStartWorkflowOperation;
import io.temporal.client.WorkflowClient;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Volumes: made, changed, read and deleted. */
public final class Volumes {
    private final EntityClient entities;
    private final Directory directory;
    private final Changes changes;
    private final Waits waits;
    private final SecretKeys keys;

    Volumes(EntityClient entities, Directory directory, Changes changes, Waits waits, SecretKeys keys) {
        this.entities = entities;
        this.directory = directory;
        this.changes = changes;
        this.waits = waits;
        this.keys = keys;
    }

    public VolumeView get(ClusterId cluster, VolumeId id) {
        return view(directory.volume(cluster, id));
    }

    /** Pages go from the most recently active to the least; each is sorted by ID. */
    public Page<VolumeView> list(ClusterId cluster, int limit, @Nullable String after) {
        return entities.list(Attributes.living(VolumeWorkflow.TYPE, cluster), VolumeState.class, limit, after)
                .map(page -> views(entities, page));
    }

    public List<TimelineEntry> timeline(ClusterId cluster, VolumeId id) {
        String workflowId = directory.volume(cluster, id).workflowId();
        return TemporalCalls.call(entities.running(VolumeWorkflow.class, workflowId)::timeline);
    }

    public List<VolumeStats> stats(ClusterId cluster, VolumeId id) {
        VolumeState volume = directory.volume(cluster, id).state();
        List<NodeTarget> mounts = volume.mounts();
        if (mounts.isEmpty()) {
            return List.of();
        }
        NodePlugin plugin = directory
                .node(cluster, mounts.get(0).node())
                .state()
                .infoFor(volume.plugin())
                .plugin();
        if (plugin != null && plugin.health().fingerprint() != null && !plugin.has(Feature.GET_VOLUME_STATS)) {
            throw ProblemCode.MISSING_CAPABILITY.refusal(
                    "Plugin %s lacks the capability GET_VOLUME_STATS, which it needs to tell how full a volume is.",
                    volume.plugin());
        }
        PluginRef subject = new PluginRef(cluster, volume.plugin(), TemporalCalls.DEADLINE);
        return Plugins.inquire(entities, Inquiries.Stats.class, subject, stats -> stats.ask(subject, mounts));
    }

    public CompletableFuture<Answer<VolumeView>> put(Change change, VolumeId id, VolumeRequest request) {
        String workflowId = WorkflowIds.volume(change.cluster(), id);
        String uid = UUID.randomUUID().toString();
        return changes.submit(() -> {
            boolean isNew = Directory.present(entities.read(workflowId, VolumeState.class))
                    .isEmpty();
            Sources.Resolved source = isNew
                    ? new Sources(entities, change.cluster()).resolve(request)
                    : new Sources.Resolved(request.source(), request.capacity());
            DefineRequest definition = new DefineRequest(
                    change.cluster(),
                    id,
                    uid,
                    request.sealed(keys, source.source(), source.capacity()),
                    request.secrets() == null,
                    request.mountFlags() == null,
                    directory.surroundings(change.cluster(), request.plugin()),
                    change.stamp());
            if (isNew) {
                // So that a plain mistake starts no workflow.
                Volume.checkCreate(definition, Instant.now());
            }
            VolumeWorkflow.Defined defined = changes.update(workflowId, () -> define(workflowId, definition, isNew))
                    .orElseThrow(() -> Changes.stale(workflowId));
            return waits.until(workflowId, VolumeState.class, change.patience(), read -> judgePut(id, defined, read));
        });
    }

    /** The value is empty if there was no such volume. */
    public CompletableFuture<Answer<Optional<VolumeView>>> delete(
            Change change, VolumeId id, boolean destroy, boolean force) {
        String workflowId = WorkflowIds.volume(change.cluster(), id);
        return changes.submit(() -> {
            Optional<VolumeState> found = Directory.present(entities.read(workflowId, VolumeState.class))
                    .map(StoredEntity::state);
            if (destroy && found.isPresent()) {
                Snapshots.requireNoneBeingTaken(entities, change.cluster(), id);
            }
            // It is sent even if nothing was found, to stop a PUT that is still on its way.
            DeleteRequest deletion = new DeleteRequest(
                    destroy && found.isPresent(),
                    force,
                    found.map(volume -> directory.surroundings(change.cluster(), volume.plugin()))
                            .orElse(ClusterContext.UNKNOWN),
                    change.stamp());
            boolean delivered = changes.command(
                    workflowId,
                    () -> entities.running(VolumeWorkflow.class, workflowId).delete(deletion));
            if (found.isEmpty()) {
                return CompletableFuture.completedFuture(new Answer<>(Optional.<VolumeView>empty(), true));
            }
            if (!delivered) {
                throw Changes.stale(workflowId);
            }
            return waits.until(workflowId, VolumeState.class, change.patience(), read -> {
                Optional<StoredEntity<VolumeState>> same = read.filter(
                        each -> each.state().uid().equals(found.get().uid()));
                return new Answer<>(
                        same.map(Volumes::view), Directory.present(same).isEmpty());
            });
        });
    }

    /** Restarts a terminated workflow from its memo. For any other volume it is a read. */
    public CompletableFuture<Answer<VolumeView>> recover(Change change, VolumeId id) {
        String workflowId = WorkflowIds.volume(change.cluster(), id);
        return changes.submit(() -> {
            entities.read(workflowId, VolumeState.class)
                    .filter(StoredEntity::terminated)
                    .ifPresent(ended -> {
                        entities.reviveIfTerminated(
                                VolumeWorkflow.TYPE,
                                ended.map(Volume::new),
                                ended.state().plugin());
                        // An Update that changes nothing: its answer shows that a worker has taken the new run up.
                        changes.command(
                                workflowId,
                                () -> entities.running(VolumeWorkflow.class, workflowId)
                                        .reseal(Map.of()));
                    });
            return CompletableFuture.completedFuture(new Answer<>(get(change.cluster(), id), true));
        });
    }

    static VolumeView view(StoredEntity<VolumeState> volume) {
        VolumeView view = volume.state().view(volume.seen());
        return volume.terminated()
                ? view.withProgress(Progress.held(new Blocker(
                        WaitingFor.OPERATOR,
                        Directory.terminated(volume).problem().detail())))
                : view;
    }

    /** A list has no pending calls in it, so the few volumes that are busy are read again. */
    static List<VolumeView> views(EntityClient entities, List<StoredEntity<VolumeState>> listed) {
        return listed.stream()
                .map(each -> {
                    VolumeView view = view(each);
                    return view.busy()
                            ? entities.read(each.workflowId(), VolumeState.class)
                                    .map(Volumes::view)
                                    .orElse(view)
                            : view;
                })
                .filter(view -> view.state() != Phase.DELETED)
                .sorted(Comparator.comparing(VolumeView::id))
                .toList();
    }

    /** Only a request that was prepared for a new volume may start a workflow. */
    private VolumeWorkflow.Defined define(String workflowId, DefineRequest definition, boolean isNew) {
        if (!isNew) {
            return entities.running(VolumeWorkflow.class, workflowId).define(definition);
        }
        VolumeWorkflow workflow = entities.starting(
                VolumeWorkflow.class,
                definition.cluster(),
                workflowId,
                definition.spec().plugin());
        return WorkflowClient.executeUpdateWithStart(
                workflow::define,
                definition,
                EntityClient.toCompletion(),
                new WithStartWorkflowOperation<>(workflow::run, Start.<Volume>fresh(null)));
    }

    private static Answer<VolumeView> judgePut(
            VolumeId id, VolumeWorkflow.Defined defined, Optional<StoredEntity<VolumeState>> read) {
        Optional<StoredEntity<VolumeState>> same =
                read.filter(each -> each.state().uid().equals(defined.uid()));
        Optional<StoredEntity<VolumeState>> present = Directory.present(same);
        Optional<Problem> refusal = same.flatMap(each -> each.state().refusalSince(defined.change()));
        // A refused creation is answered once nothing is left of it.
        if (refusal.isPresent() && (present.isEmpty() || defined.change() > 0)) {
            throw new Refusal(refusal.get());
        }
        VolumeView view = view(present.orElseThrow(
                () -> ProblemCode.VOLUME_DELETING.refusal("Volume %s was deleted while this request waited.", id)));
        return new Answer<>(view, view.state() == Phase.READY && view.settled());
    }
}
