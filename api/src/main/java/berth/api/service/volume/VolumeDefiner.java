package berth.api.service.volume;

import static java.util.Objects.requireNonNull;

import berth.api.service.change.ChangeContext;
import berth.api.service.lookup.EntityLookup;
import berth.io.SecretKeys;
import berth.model.csi.Capacity;
import berth.model.csi.Feature;
import berth.model.csi.Segments;
import berth.model.csi.TopologyRequest;
import berth.model.id.ClassName;
import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.model.problem.ProblemCode;
import berth.model.spec.Locality;
import berth.model.spec.VolumeFields;
import berth.model.spec.VolumeSpec;
import berth.model.text.InvalidInputException;
import berth.temporal.EntityClient;
import berth.workflows.info.ClusterContext;
import berth.workflows.info.NodeInfo;
import berth.workflows.info.NodePlugin;
import berth.workflows.volume.request.DefineRequest;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Completes a volume's PUT with what it refers to: its class, its source and its node. */
final class VolumeDefiner {
    private final EntityClient entities;
    private final EntityLookup lookup;
    private final SecretKeys keys;

    VolumeDefiner(EntityClient entities, EntityLookup lookup, SecretKeys keys) {
        this.entities = entities;
        this.lookup = lookup;
        this.keys = keys;
    }

    /** {@code existing} is absent for a new volume. */
    DefineRequest define(
            ChangeContext change, VolumeId id, String uid, VolumeRequest request, @Nullable VolumeSpec existing) {
        ClusterId cluster = change.cluster();
        GivenFields given = request.fields();
        VolumeFields fields = withClass(cluster, request, existing);
        fields.requireOwnable();
        PluginName plugin = fields.plugin();
        if (plugin == null) {
            throw new InvalidInputException(
                    "plugin is missing, and class " + request.className() + " has none. Add it to either.");
        }
        ClusterContext context = lookup.clusterContext(cluster, plugin);
        SourceResolver.Resolved source = existing == null
                ? new SourceResolver(entities, cluster).resolve(request, plugin, context.plugin())
                : new SourceResolver.Resolved(request.source(), 0, null, null);
        NodeId node = source.nodeOfCopy(given.open().node(), fields.node());
        Capacity capacity = existing != null && given.open().capacity().equals(Capacity.ANY)
                ? Capacity.ANY
                : new Capacity(
                        Math.max(fields.capacity().min(), source.bytes()),
                        fields.capacity().max());
        Locality locality = node == null
                ? null
                : existing != null && existing.locality() != null
                        ? new Locality(
                                node,
                                existing.locality().place(),
                                existing.locality().nodeLocal())
                        : locate(
                                cluster,
                                node,
                                plugin,
                                source.home() != null || context.plugin().nodeLocal(),
                                fields.topology());
        VolumeSpec spec = new VolumeSpec(
                plugin,
                request.externalId(),
                request.name(),
                fields.context(),
                fields.parameters(),
                fields.mutableParameters(),
                fields.capabilities(),
                fields.mount(),
                capacity,
                source.source(),
                fields.topology(),
                fields.credentials(),
                fields.labels(),
                request.className(),
                locality,
                fields.ownership(),
                fields.autoGrow());
        return new DefineRequest(
                cluster,
                id,
                uid,
                spec,
                given.secrets() == null,
                given.mountFlags() == null,
                fields.isProtected(),
                source.workflowId(),
                context,
                change.stamp(),
                null);
    }

    private VolumeFields withClass(ClusterId cluster, VolumeRequest request, @Nullable VolumeSpec existing) {
        VolumeFields own = request.fields().sealed(keys);
        ClassName name = request.className();
        if (name == null) {
            return own;
        }
        VolumeFields defaults = existing != null && existing.className() != null
                ? VolumeFields.copiedInto(existing)
                : lookup.volumeClass(cluster, name).fields();
        if (own.plugin() != null
                && defaults.plugin() != null
                && !own.plugin().equals(defaults.plugin())
                && existing == null
                && !defaults.sealedValues().isEmpty()) {
            // A user may not read a class's secrets, and could have another driver show them.
            throw ProblemCode.UNKNOWN_CLASS.refusal(
                    "Class %s has secrets for plugin %s, which do not go to plugin %s. Leave plugin out, or use another class.",
                    name, defaults.plugin(), own.plugin());
        }
        return own.over(defaults, request.fields().mountFlags() != null);
    }

    private Locality locate(
            ClusterId cluster, NodeId name, PluginName plugin, boolean nodeLocal, TopologyRequest topology) {
        NodeInfo node = lookup.node(cluster, name).state().infoFor(plugin);
        NodePlugin there = node.requirePlugin(plugin);
        if (nodeLocal) {
            node.requireController(plugin);
        }
        boolean placed = there.has(Feature.VOLUME_ACCESSIBILITY_CONSTRAINTS);
        NodePlugin.Identity identity = there.identity();
        if (there.health().fingerprint() == null || (placed && identity == null)) {
            throw ProblemCode.STALE_REQUEST.refusal(
                    "Plugin %s on node %s has yet to say where it is. Check it with berth node status %s, and send the request again.",
                    plugin, name, name);
        }
        Locality locality =
                new Locality(name, placed ? requireNonNull(identity).topology() : new Segments(Map.of()), nodeLocal);
        if (!locality.isWithin(topology.required())) {
            throw ProblemCode.OUTSIDE_TOPOLOGY.refusal(
                    "Node %s is at %s, which topology.required lacks. Use another node, or leave one of the two out.",
                    name, locality.place());
        }
        return locality;
    }
}
