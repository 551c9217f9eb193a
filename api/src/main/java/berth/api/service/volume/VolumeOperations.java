package berth.api.service.volume;

import berth.api.service.change.ChangeContext;
import berth.api.service.change.ChangeResult;
import berth.api.service.change.ChangeSender;
import berth.api.service.change.ChangeTarget;
import berth.api.service.change.WorkflowWaiter;
import berth.api.service.lookup.EntityLookup;
import berth.api.service.lookup.StoredVolumes;
import berth.io.SecretKeys;
import berth.model.csi.Feature;
import berth.model.id.ClusterId;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.model.problem.Problem;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.model.report.TimelineEntry;
import berth.model.report.VolumeStats;
import berth.model.spec.VolumeSpec;
import berth.temporal.CopyGuard;
import berth.temporal.EntityClient;
import berth.temporal.FilteredList;
import berth.temporal.Page;
import berth.temporal.StoredEntity;
import berth.temporal.TemporalCalls;
import berth.temporal.UpdateSender;
import berth.temporal.VolumeHistory;
import berth.workflows.activity.PluginRef;
import berth.workflows.entity.Phase;
import berth.workflows.info.ClusterContext;
import berth.workflows.info.NodePlugin;
import berth.workflows.inquiry.Inquiries;
import berth.workflows.message.Dependant;
import berth.workflows.message.WorkflowIds;
import berth.workflows.protocol.Attributes;
import berth.workflows.protocol.Start;
import berth.workflows.step.NodeTarget;
import berth.workflows.volume.VolumeWorkflow;
import berth.workflows.volume.request.DefineRequest;
import berth.workflows.volume.request.DeleteRequest;
import berth.workflows.volume.rules.Volume;
import berth.workflows.volume.state.VolumeState;
import berth.workflows.volume.state.VolumeUsage;
import berth.workflows.volume.view.VolumeView;
import com.google.common.base.Suppliers;
import io.temporal.client.WithStartWorkflowOperation;
import io.temporal.client.WorkflowClient;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Volumes: made, changed, read and deleted. */
public final class VolumeOperations {
    private final EntityClient entities;
    private final EntityLookup lookup;
    private final ChangeSender sender;
    private final WorkflowWaiter waiter;
    private final VolumeDefiner definer;
    private final CopyGuard copies;

    public VolumeOperations(
            EntityClient entities, EntityLookup lookup, ChangeSender sender, WorkflowWaiter waiter, SecretKeys keys) {
        this.entities = entities;
        this.lookup = lookup;
        this.sender = sender;
        this.waiter = waiter;
        this.definer = new VolumeDefiner(entities, lookup, keys);
        this.copies = new CopyGuard(entities, sender);
    }

    public VolumeView get(ClusterId cluster, VolumeId id) {
        return StoredVolumes.view(lookup.volume(cluster, id));
    }

    /** What a list of volumes is limited to. */
    public record Filter(
            Map<String, String> labels,
            @Nullable PluginName plugin,
            @Nullable Phase state) {}

    /** Pages go from the most recently active to the least; each is sorted by ID. */
    public Page<VolumeView> list(ClusterId cluster, Filter filter, int limit, @Nullable String after) {
        String query = Attributes.living(VolumeWorkflow.TYPE, cluster)
                + (filter.plugin == null ? "" : " AND " + Attributes.is(Attributes.PLUGIN, filter.plugin));
        Page<StoredEntity<VolumeState>> listed = filter.labels.isEmpty() && filter.state == null
                ? entities.list(query, VolumeState.class, limit, after)
                : new FilteredList<>(
                                entities,
                                query,
                                VolumeState.class,
                                volume -> volume.spec().labels().entrySet().containsAll(filter.labels.entrySet())
                                        && (filter.state == null || volume.phase() == filter.state))
                        .page(limit, after);
        return listed.map(page -> StoredVolumes.views(entities, page));
    }

    /** With {@code last}, only that many of the newest. It has the deleted volumes of this ID too. */
    public Page<TimelineEntry> timeline(
            ClusterId cluster, VolumeId id, @Nullable Integer last, int limit, @Nullable String after) {
        String workflowId = WorkflowIds.volume(cluster, id);
        Page<TimelineEntry> page = entities.latestRun(workflowId)
                .map(run -> new VolumeHistory(entities, workflowId, run))
                .map(history -> last == null ? history.page(limit, after) : new Page<>(history.last(last), null))
                .orElse(new Page<>(List.of(), null));
        if (page.items().isEmpty() && after == null) {
            lookup.volume(cluster, id);
        }
        return page;
    }

    public List<VolumeStats> stats(ClusterId cluster, VolumeId id) {
        VolumeState volume = lookup.volume(cluster, id).state();
        List<NodeTarget> mounts = new VolumeUsage(volume).mounts();
        if (mounts.isEmpty()) {
            return List.of();
        }
        NodePlugin plugin = lookup.node(cluster, mounts.get(0).node())
                .state()
                .infoFor(volume.plugin())
                .plugin();
        if (plugin != null && plugin.health().fingerprint() != null && !plugin.has(Feature.GET_VOLUME_STATS)) {
            throw ProblemCode.MISSING_CAPABILITY.refusal(
                    "Plugin %s lacks the capability GET_VOLUME_STATS, which it needs to tell how full a volume is.",
                    volume.plugin());
        }
        PluginRef subject = new PluginRef(cluster, volume.plugin(), TemporalCalls.DEADLINE);
        return lookup.inquire(Inquiries.Stats.class, subject, stats -> stats.ask(subject, mounts));
    }

    public CompletableFuture<ChangeResult<VolumeView>> put(ChangeContext change, VolumeId id, VolumeRequest request) {
        String workflowId = WorkflowIds.volume(change.cluster(), id);
        String uid = UUID.randomUUID().toString();
        return sender.submit(change, ChangeTarget.of(workflowId), () -> {
            Optional<StoredEntity<VolumeState>> last = entities.read(workflowId, VolumeState.class);
            VolumeSpec existing = StoredVolumes.present(last)
                    .map(found -> found.state().spec())
                    .orElse(null);
            boolean isNew = existing == null;
            DefineRequest definition = definer.define(change, id, uid, request, existing);
            if (isNew) {
                // The run that a later DELETE ended cannot refuse this request itself.
                last.ifPresent(deleted -> deleted.state().safeguards().checkPut(change.stamp(), id, false));
                // Check here too, so that an invalid request starts no workflow.
                Volume.checkCreate(definition, Instant.now());
            }
            VolumeWorkflow.Defined defined = defineAsCopy(workflowId, definition, isNew);
            lookup.rememberVolume(change.cluster(), id, definition.spec().plugin());
            return waiter.until(
                    workflowId, VolumeState.class, change.waitLeft(), read -> evaluatePut(id, defined, read));
        });
    }

    /** The value is empty if there was no such volume, or none with that {@code uid}. */
    public CompletableFuture<ChangeResult<Optional<VolumeView>>> delete(
            ChangeContext change, VolumeId id, boolean destroy, boolean force, @Nullable String uid) {
        String workflowId = WorkflowIds.volume(change.cluster(), id);
        return sender.submit(change, ChangeTarget.of(workflowId), () -> {
            if (destroy) {
                entities.freezes().requireThawed(change.cluster(), "volume is destroyed");
            }
            VolumeState found = StoredVolumes.present(entities.read(workflowId, VolumeState.class))
                    .map(StoredEntity::state)
                    .filter(volume -> uid == null || uid.equals(volume.uid()))
                    .orElse(null);
            if (found == null) {
                lookup.requireCluster(change.cluster());
                if (uid == null) {
                    DeleteRequest deletion =
                            new DeleteRequest(destroy, force, null, ClusterContext.UNKNOWN, change.stampOfSignal());
                    entities.signalWithStart(
                            VolumeWorkflow.TYPE, change.cluster(), workflowId, VolumeWorkflow.FORESTALL, deletion);
                }
                return CompletableFuture.completedFuture(new ChangeResult<>(Optional.<VolumeView>empty(), true));
            }
            if (destroy && !found.safeguards().isProtected()) {
                checkCopies(workflowId, found);
            }
            DeleteRequest deletion = new DeleteRequest(
                    destroy,
                    force,
                    found.uid(),
                    lookup.clusterContext(change.cluster(), found.plugin()),
                    change.stamp());
            if (!sender.command(
                    workflowId,
                    () -> entities.running(VolumeWorkflow.class, workflowId).delete(deletion))) {
                throw UpdateSender.stale(workflowId);
            }
            return waiter.until(workflowId, VolumeState.class, change.waitLeft(), read -> {
                Optional<StoredEntity<VolumeState>> same =
                        read.filter(each -> each.state().uid().equals(found.uid()));
                return new ChangeResult<>(
                        same.map(StoredVolumes::view),
                        StoredVolumes.present(same).isEmpty());
            });
        });
    }

    /** Restarts a terminated workflow from its memo. For any other volume it is a read. */
    public CompletableFuture<ChangeResult<VolumeView>> recover(ChangeContext change, VolumeId id) {
        String workflowId = WorkflowIds.volume(change.cluster(), id);
        return sender.submit(change, ChangeTarget.of(workflowId), () -> {
            entities.read(workflowId, VolumeState.class)
                    .filter(StoredEntity::terminated)
                    .ifPresent(ended -> {
                        entities.reviveIfTerminated(
                                VolumeWorkflow.TYPE, ended, ended.state().plugin());
                        // An Update that changes nothing: its answer shows that a worker has taken the new run up.
                        sender.command(
                                workflowId,
                                () -> entities.running(VolumeWorkflow.class, workflowId)
                                        .reseal(Map.of()));
                    });
            return CompletableFuture.completedFuture(new ChangeResult<>(get(change.cluster(), id), true));
        });
    }

    private void checkCopies(String workflowId, VolumeState volume) {
        copies.releaseFinished(workflowId, volume.safeguards().dependants());
        if (!volume.safeguards().knowsDependants()) {
            copies.requireNoUnrecordedCopy(
                    volume.cluster(),
                    "volume " + volume.id(),
                    source -> source.externalVolume() != null
                            && source.externalVolume().equals(volume.externalId()),
                    snapshot -> volume.id().equals(snapshot.request().volume()));
        }
    }

    private VolumeWorkflow.Defined defineAsCopy(String workflowId, DefineRequest definition, boolean isNew) {
        Supplier<VolumeWorkflow.Defined> define =
                Suppliers.memoize(() -> sender.update(workflowId, () -> define(workflowId, definition, isNew))
                        .orElseThrow(() -> UpdateSender.stale(workflowId)));
        if (definition.source() != null) {
            Dependant copy =
                    new Dependant(workflowId, definition.uid(), "Volume " + definition.id(), definition.stamp());
            copies.whileRecorded(
                    definition.source(), copy, () -> define.get().uid().equals(copy.uid()));
        }
        return define.get();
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

    private static ChangeResult<VolumeView> evaluatePut(
            VolumeId id, VolumeWorkflow.Defined defined, Optional<StoredEntity<VolumeState>> read) {
        Optional<StoredEntity<VolumeState>> same =
                read.filter(each -> each.state().uid().equals(defined.uid()));
        Optional<StoredEntity<VolumeState>> present = StoredVolumes.present(same);
        Optional<Problem> refusal = same.flatMap(each -> each.state().storage().refusalSince(defined.change()));
        // A refused creation is answered once nothing is left of it.
        if (refusal.isPresent() && (present.isEmpty() || defined.change() > 0)) {
            throw new Refusal(refusal.get());
        }
        VolumeView view = StoredVolumes.view(present.orElseThrow(
                () -> ProblemCode.VOLUME_DELETING.refusal("Volume %s was deleted while this request waited.", id)));
        return new ChangeResult<>(view, view.state() == Phase.READY && view.settled());
    }
}
