package berth.api.service.volume;

import static java.util.Objects.requireNonNull;

import berth.api.service.lookup.StoredVolumes;
import berth.model.csi.Capacity;
import berth.model.id.ClusterId;
import berth.model.id.ExternalSnapshotId;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.id.SnapshotName;
import berth.model.id.VolumeId;
import berth.model.problem.ProblemCode;
import berth.model.spec.PluginSettings;
import berth.model.spec.Source;
import berth.model.text.Sizes;
import berth.temporal.EntityClient;
import berth.temporal.LostWorkflows;
import berth.temporal.StoredEntity;
import berth.temporal.Threads;
import berth.temporal.VolumeAdoption;
import berth.workflows.entity.Phase;
import berth.workflows.message.WorkflowIds;
import berth.workflows.protocol.Attributes;
import berth.workflows.snapshot.SnapshotWorkflow;
import berth.workflows.snapshot.rules.SnapshotState;
import berth.workflows.snapshot.rules.SnapshotView;
import berth.workflows.volume.state.VolumeState;
import berth.workflows.volume.view.VolumeView;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the driver's ID of what a new volume is to be a copy of. */
final class SourceResolver {
    private final EntityClient entities;
    private final ClusterId cluster;

    /**
     * @param bytes its size, or 0 if that is unknown
     * @param home its node, if it is node-local
     * @param workflowId that of the source, if berth knows it
     */
    record Resolved(
            @Nullable Source source,
            long bytes,
            @Nullable NodeId home,
            @Nullable String workflowId) {
        /** A node-local source is copied by its own host, whichever node the class names. */
        @Nullable
        NodeId nodeOfCopy(@Nullable NodeId asked, @Nullable NodeId withClass) {
            if (home != null && asked != null && !asked.equals(home)) {
                throw ProblemCode.OUTSIDE_TOPOLOGY.refusal(
                        "The source is node-local and lives on node %s, so node %s cannot copy it. Leave node out.",
                        home, asked);
            }
            return home == null ? withClass : home;
        }
    }

    SourceResolver(EntityClient entities, ClusterId cluster) {
        this.entities = entities;
        this.cluster = cluster;
    }

    Resolved resolve(VolumeRequest request, PluginName plugin, PluginSettings settings) {
        Capacity asked = request.fields().open().capacity();
        Source source = request.source();
        if (source == null) {
            return new Resolved(null, 0, null, null);
        }
        if (request.externalId() != null) {
            throw ProblemCode.MALFORMED.refusal(
                    "source is for a volume that is created, and externalId for one that exists. Give only one.");
        }
        if (source.snapshot() != null) {
            SnapshotView snapshot = snapshot(source.snapshot(), "source.snapshot");
            requireFit(
                    plugin,
                    asked,
                    "Snapshot " + source.snapshot(),
                    snapshot.plugin(),
                    snapshot.state(),
                    snapshot.sizeBytes());
            return new Resolved(
                    new Source(source.snapshot(), null, snapshot.externalId(), null),
                    snapshot.sizeBytes(),
                    snapshot.home(),
                    WorkflowIds.snapshot(cluster, snapshot.name()));
        }
        if (source.volume() != null) {
            VolumeView origin = StoredVolumes.view(volume(source.volume(), "source.volume"));
            requireFit(
                    plugin,
                    asked,
                    "Volume " + origin.id(),
                    origin.spec().plugin(),
                    origin.state(),
                    origin.capacityBytes());
            origin.spec().requireHome(origin.id(), settings);
            return new Resolved(
                    new Source(null, origin.id(), null, origin.externalId()),
                    origin.capacityBytes(),
                    origin.spec().home(settings).orElse(null),
                    WorkflowIds.volume(cluster, origin.id()));
        }
        return new Resolved(source, 0, null, knownAs(source, plugin).orElse(null));
    }

    /** A driver's ID may be that of one of berth's own volumes or snapshots, which must then outlast the copy too. */
    private Optional<String> knownAs(Source source, PluginName plugin) {
        if (source.externalVolume() != null) {
            return new VolumeAdoption(entities, cluster)
                    .holderOf(plugin, source.externalVolume())
                    .filter(StoredEntity::running)
                    .map(StoredEntity::workflowId);
        }
        return snapshotWith(plugin, requireNonNull(source.externalSnapshot()))
                .map(name -> WorkflowIds.snapshot(cluster, name));
    }

    /** The snapshot that berth knows by a driver's ID. */
    Optional<SnapshotName> snapshotWith(PluginName plugin, ExternalSnapshotId externalId) {
        Threads.pause(LostWorkflows.LIST_LAG);
        List<SnapshotName> found = new ArrayList<>();
        entities.scan(
                Attributes.living(SnapshotWorkflow.TYPE, cluster) + " AND " + Attributes.is(Attributes.PLUGIN, plugin),
                SnapshotState.class,
                each -> SnapshotOperations.find(Optional.of(each))
                        .filter(view -> each.running() && externalId.equals(view.externalId()))
                        .ifPresent(view -> found.add(view.name())));
        return found.stream().findFirst();
    }

    /** A snapshot that a request's body names. */
    SnapshotView snapshot(SnapshotName name, String field) {
        Optional<StoredEntity<SnapshotState>> read =
                entities.read(WorkflowIds.snapshot(cluster, name), SnapshotState.class);
        read.ifPresent(found -> entities.reviveIfTerminated(
                SnapshotWorkflow.TYPE, found, found.state().request().plugin()));
        return SnapshotOperations.find(read)
                .orElseThrow(() -> ProblemCode.UNKNOWN_SOURCE.refusal(
                        "%s %s does not exist. Check the name with berth snapshot list.", field, name));
    }

    /** A volume that a request's body names. */
    StoredEntity<VolumeState> volume(VolumeId id, String field) {
        return StoredVolumes.present(entities.read(WorkflowIds.volume(cluster, id), VolumeState.class))
                .orElseThrow(() -> ProblemCode.UNKNOWN_SOURCE.refusal(
                        "%s %s does not exist. Check the ID with berth volume list.", field, id));
    }

    /** A copy is at least as large as its origin. */
    static void requireFit(
            PluginName wanted, Capacity asked, String origin, PluginName plugin, Phase phase, long bytes) {
        phase.requireCopyable(origin);
        if (!plugin.equals(wanted)) {
            throw ProblemCode.UNKNOWN_SOURCE.refusal(
                    "%s belongs to plugin %s, and a copy must use the same plugin.", origin, plugin);
        }
        if ((asked.min() != 0 && asked.min() < bytes) || (asked.max() != 0 && asked.max() < bytes)) {
            throw ProblemCode.UNKNOWN_SOURCE.refusal(
                    "%s has %d bytes (%s). Ask for a capacity of at least that, or leave capacity out.",
                    origin, bytes, Sizes.format(bytes));
        }
    }
}
