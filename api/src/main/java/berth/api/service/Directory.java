package berth.api.service;

import static java.util.Objects.requireNonNull;

import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.model.text.Times;
import berth.temporal.EntityClient;
import berth.temporal.StoredEntity;
import berth.workflows.entity.Phase;
import berth.workflows.info.ClusterContext;
import berth.workflows.info.NodeInfo;
import berth.workflows.node.rules.NodeState;
import berth.workflows.plugin.rules.PluginState;
import berth.workflows.protocol.WorkflowIds;
import berth.workflows.volume.state.VolumeState;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Looks up what a request must carry to its workflow. An attach may use facts that are a moment old: they have
 * versions, and a node answers a claim made on stale ones.
 */
final class Directory {
    private static final Duration FRESH_ENOUGH = Duration.ofSeconds(2);

    private final EntityClient entities;
    private final Cache<String, ClusterContext> surroundings = cache(FRESH_ENOUGH);
    private final Cache<String, NodeState> nodes = cache(FRESH_ENOUGH);
    /** The workflow checks this one, so it can be old. */
    private final Cache<String, PluginName> pluginsOfVolumes = cache(Duration.ofHours(1));

    Directory(EntityClient entities) {
        this.entities = entities;
    }

    /** The facts for an attach. */
    record Scene(PluginName plugin, NodeInfo node, ClusterContext surroundings) {}

    Scene scene(ClusterId cluster, VolumeId volume, NodeId node, boolean fresh) {
        PluginName plugin = recall(
                pluginsOfVolumes,
                WorkflowIds.volume(cluster, volume),
                fresh,
                () -> volume(cluster, volume).state().plugin());
        NodeState host = recall(
                nodes,
                WorkflowIds.node(cluster, node),
                fresh,
                () -> node(cluster, node).state());
        return new Scene(
                plugin,
                host.infoFor(plugin),
                recall(surroundings, WorkflowIds.plugin(cluster, plugin), fresh, () -> surroundings(cluster, plugin)));
    }

    void forgetNode(ClusterId cluster, NodeId node) {
        nodes.invalidate(WorkflowIds.node(cluster, node));
    }

    ClusterContext surroundings(ClusterId cluster, PluginName plugin) {
        return new ClusterContext(
                entities.settings(cluster), plugin(cluster, plugin).info());
    }

    PluginState plugin(ClusterId cluster, PluginName plugin) {
        return entities.living(WorkflowIds.plugin(cluster, plugin), PluginState.class)
                .map(StoredEntity::state)
                .orElseThrow(() -> ProblemCode.UNKNOWN_PLUGIN.refusal(
                        "Cluster %s has no plugin %s. Check the name with berth plugin list, or start a node worker with --plugin %s=ENDPOINT.",
                        cluster, plugin, plugin));
    }

    StoredEntity<NodeState> node(ClusterId cluster, NodeId node) {
        return entities.living(WorkflowIds.node(cluster, node), NodeState.class)
                .filter(found -> found.state().report().isPresent())
                .orElseThrow(() -> ProblemCode.UNKNOWN_NODE.refusal(
                        "Cluster %s has no node %s. Check the name with berth node list, or start its worker: berth worker node --node %s",
                        cluster, node, node));
    }

    StoredEntity<VolumeState> volume(ClusterId cluster, VolumeId id) {
        return requireVolume(cluster, id, entities.read(WorkflowIds.volume(cluster, id), VolumeState.class));
    }

    /** Throws a 404 that gives the refusal of its creation if there was one, or a 409 if it was terminated. */
    static StoredEntity<VolumeState> requireVolume(
            ClusterId cluster, VolumeId id, Optional<StoredEntity<VolumeState>> read) {
        return present(read)
                .orElseThrow(() -> read.flatMap(ended -> ended.state().refusalSince(0))
                        .map(refusal -> ProblemCode.UNKNOWN_VOLUME.refusal(
                                "Volume %s does not exist, because it was refused. %s", id, refusal.detail()))
                        .orElseGet(() -> ProblemCode.UNKNOWN_VOLUME.refusal(
                                "Cluster %s has no volume %s. Check the ID with berth volume list, or PUT the volume first.",
                                cluster, id)));
    }

    /** Empty if there is no such volume. Throws if it was terminated, which is never taken for that. */
    static Optional<StoredEntity<VolumeState>> present(Optional<StoredEntity<VolumeState>> read) {
        Optional<StoredEntity<VolumeState>> found =
                read.filter(each -> each.living() && each.state().phase() != Phase.DELETED);
        if (found.isPresent() && found.get().terminated()) {
            throw terminated(found.get());
        }
        return found;
    }

    static Refusal terminated(StoredEntity<VolumeState> volume) {
        VolumeId id = volume.state().id();
        return ProblemCode.VOLUME_TERMINATED.refusal(
                "The workflow of volume %s was terminated at %s, and it may still be attached. Restart it from its last state with: berth volume recover %s",
                id, Times.format(requireNonNull(volume.terminatedAt())), id);
    }

    /** An unknown name is a 422 in a body, and a 404 in a path. */
    static <T> T inPath(ProblemCode unknown, Supplier<T> lookUp) {
        try {
            return lookUp.get();
        } catch (Refusal refusal) {
            throw refusal.problem().code() == unknown ? refusal.asNotFound() : refusal;
        }
    }

    private static <V> V recall(Cache<String, V> cache, String key, boolean fresh, Supplier<V> lookUp) {
        V value = fresh ? null : cache.getIfPresent(key);
        if (value == null) {
            cache.invalidate(key);
            value = lookUp.get();
            cache.put(key, value);
        }
        return value;
    }

    private static <V> Cache<String, V> cache(Duration lifetime) {
        return CacheBuilder.newBuilder()
                .maximumSize(20_000)
                .expireAfterWrite(lifetime)
                .build();
    }
}
