package berth.api.service.volume;

import berth.api.service.lookup.StoredVolumes;
import berth.model.csi.Capacity;
import berth.model.id.ClusterId;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.model.problem.ProblemCode;
import berth.model.spec.Source;
import berth.model.text.Kebab;
import berth.model.text.Sizes;
import berth.temporal.EntityClient;
import berth.temporal.StoredEntity;
import berth.workflows.entity.Phase;
import berth.workflows.message.WorkflowIds;
import berth.workflows.snapshot.rules.SnapshotState;
import berth.workflows.snapshot.rules.SnapshotView;
import berth.workflows.volume.state.VolumeState;
import berth.workflows.volume.view.VolumeView;
import org.jspecify.annotations.Nullable;

/** Finds the driver's ID of what a new volume is to be a copy of. */
final class SourceResolver {
    private final EntityClient entities;
    private final ClusterId cluster;

    record Resolved(@Nullable Source source, Capacity capacity) {}

    SourceResolver(EntityClient entities, ClusterId cluster) {
        this.entities = entities;
        this.cluster = cluster;
    }

    Resolved resolve(VolumeRequest request) {
        Source source = request.source();
        if (source == null) {
            return new Resolved(null, request.capacity());
        }
        if (request.externalId() != null) {
            throw ProblemCode.MALFORMED.refusal(
                    "source is for a volume that is created, and externalId for one that exists. Give only one.");
        }
        if (source.snapshot() != null) {
            SnapshotView snapshot = SnapshotOperations.find(
                            entities.read(WorkflowIds.snapshot(cluster, source.snapshot()), SnapshotState.class))
                    .orElseThrow(() -> ProblemCode.UNKNOWN_SOURCE.refusal(
                            "source.snapshot %s does not exist. Check the name with berth snapshot list.",
                            source.snapshot()));
            Capacity capacity = fit(
                    request,
                    "Snapshot " + source.snapshot(),
                    snapshot.plugin(),
                    snapshot.state(),
                    snapshot.sizeBytes());
            return new Resolved(new Source(source.snapshot(), null, snapshot.externalId(), null), capacity);
        }
        if (source.volume() != null) {
            VolumeView origin = StoredVolumes.view(volume(source.volume(), "source.volume"));
            Capacity capacity = fit(
                    request, "Volume " + origin.id(), origin.spec().plugin(), origin.state(), origin.capacityBytes());
            return new Resolved(new Source(null, origin.id(), null, origin.externalId()), capacity);
        }
        return new Resolved(source, request.capacity());
    }

    /** A volume that a request's body names. */
    StoredEntity<VolumeState> volume(VolumeId id, String field) {
        return StoredVolumes.present(entities.read(WorkflowIds.volume(cluster, id), VolumeState.class))
                .orElseThrow(() -> ProblemCode.UNKNOWN_SOURCE.refusal(
                        "%s %s does not exist. Check the ID with berth volume list.", field, id));
    }

    static void requireReady(String what, Phase phase) {
        if (phase != Phase.READY) {
            throw ProblemCode.VOLUME_NOT_READY.refusal(
                    "%s is %s, and only one that is ready can be copied.", what, Kebab.of(phase));
        }
    }

    /** A copy is at least as large as its origin, and as large by default. */
    private static Capacity fit(VolumeRequest request, String origin, PluginName plugin, Phase phase, long bytes) {
        requireReady(origin, phase);
        Capacity asked = request.capacity();
        if (!plugin.equals(request.plugin())) {
            throw ProblemCode.UNKNOWN_SOURCE.refusal(
                    "%s belongs to plugin %s, and a copy must use the same plugin.", origin, plugin);
        }
        if ((asked.min() != 0 && asked.min() < bytes) || (asked.max() != 0 && asked.max() < bytes)) {
            throw ProblemCode.UNKNOWN_SOURCE.refusal(
                    "%s has %d bytes (%s). Ask for a capacity of at least that, or leave capacity out.",
                    origin, bytes, Sizes.format(bytes));
        }
        return new Capacity(Math.max(asked.min(), bytes), asked.max());
    }
}
