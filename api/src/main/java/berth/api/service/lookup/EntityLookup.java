package berth.api.service.lookup;

import berth.model.id.ClassName;
import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.temporal.EntityClient;
import berth.temporal.Parallel;
import berth.temporal.RecentReads;
import berth.temporal.StoredEntity;
import berth.temporal.TemporalCalls;
import berth.workflows.activity.PluginRef;
import berth.workflows.cluster.rules.ClusterState;
import berth.workflows.info.ClusterContext;
import berth.workflows.info.ClusterSettings;
import berth.workflows.info.ControllerInfo;
import berth.workflows.info.NodeInfo;
import berth.workflows.ledger.SavedClass;
import berth.workflows.message.WorkflowIds;
import berth.workflows.node.rules.NodeState;
import berth.workflows.plugin.rules.PluginState;
import berth.workflows.volume.state.VolumeState;
import berth.workflows.volumeclass.rules.ClassState;
import io.temporal.client.WorkflowOptions;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Looks up what a request must carry to its workflow. An attach may use cached facts: they have versions, and
 * the node's workflow corrects a claim that was made on stale ones.
 */
public final class EntityLookup {
    private static final Duration CACHE_LIFETIME = Duration.ofSeconds(2);

    private final EntityClient entities;
    private final RecentReads<ClusterId, ClusterSettings> settings = new RecentReads<>(CACHE_LIFETIME);
    private final RecentReads<String, ControllerInfo> controllers = new RecentReads<>(CACHE_LIFETIME);
    private final RecentReads<String, NodeState> nodes = new RecentReads<>(CACHE_LIFETIME);

    /** The volume's workflow refuses a wrong plugin, so these may be kept for long. */
    private final RecentReads<String, PluginName> pluginsOfVolumes = new RecentReads<>(Duration.ofHours(1));

    public EntityLookup(EntityClient entities) {
        this.entities = entities;
    }

    public record AttachFacts(PluginName plugin, NodeInfo node, ClusterContext clusterContext) {}

    public AttachFacts attachFacts(ClusterId cluster, VolumeId volume, NodeId node, boolean fresh) {
        CompletableFuture<PluginName> ofVolume = begin(
                pluginsOfVolumes,
                WorkflowIds.volume(cluster, volume),
                fresh,
                () -> volume(cluster, volume).state().plugin());
        CompletableFuture<NodeState> host = begin(
                nodes,
                WorkflowIds.node(cluster, node),
                fresh,
                () -> node(cluster, node).state());
        CompletableFuture<ClusterSettings> ofCluster =
                begin(settings, cluster, fresh, () -> entities.settings(cluster));
        PluginName plugin = Parallel.await(ofVolume);
        CompletableFuture<ControllerInfo> controller = begin(
                controllers,
                WorkflowIds.plugin(cluster, plugin),
                fresh,
                () -> plugin(cluster, plugin).info());
        NodeState known = Parallel.await(host);
        // The node's version vouches for its settings, which may be newer than the cached ones.
        return new AttachFacts(
                plugin,
                known.infoFor(plugin),
                new ClusterContext(Parallel.await(ofCluster), Parallel.await(controller))
                        .merge(known.settings().contextFor(plugin)));
    }

    /** Spares its first attach a read. */
    public void rememberVolume(ClusterId cluster, VolumeId volume, PluginName plugin) {
        pluginsOfVolumes.put(WorkflowIds.volume(cluster, volume), plugin);
    }

    public void forgetNode(ClusterId cluster, NodeId node) {
        nodes.forget(WorkflowIds.node(cluster, node));
    }

    public void forgetPlugin(ClusterId cluster, PluginName plugin) {
        controllers.forget(WorkflowIds.plugin(cluster, plugin));
    }

    public ClusterContext clusterContext(ClusterId cluster, PluginName plugin) {
        return new ClusterContext(
                entities.settings(cluster), plugin(cluster, plugin).info());
    }

    public PluginState plugin(ClusterId cluster, PluginName plugin) {
        return entities.living(WorkflowIds.plugin(cluster, plugin), PluginState.class)
                .map(StoredEntity::state)
                .orElseThrow(() -> ProblemCode.UNKNOWN_PLUGIN.refusal(
                        "Cluster %s has no plugin %s. Check the name with berth plugin list, run berth plugin install on a node, or start a node worker with --plugin %s=ENDPOINT.",
                        cluster, plugin, plugin));
    }

    public SavedClass volumeClass(ClusterId cluster, ClassName name) {
        return entities.living(WorkflowIds.volumeClass(cluster, name), ClassState.class)
                .flatMap(found -> found.state().saved())
                .orElseThrow(() -> ProblemCode.UNKNOWN_CLASS.refusal(
                        "Cluster %s has no class %s. Check the name with berth class list.", cluster, name));
    }

    public StoredEntity<NodeState> node(ClusterId cluster, NodeId node) {
        return entities.living(WorkflowIds.node(cluster, node), NodeState.class)
                .filter(found -> found.state().report().isPresent())
                .orElseThrow(() -> ProblemCode.UNKNOWN_NODE.refusal(
                        "Cluster %s has no node %s. Check the name with berth node list, or start its worker: berth worker node --node %s",
                        cluster, node, node));
    }

    public StoredEntity<VolumeState> volume(ClusterId cluster, VolumeId id) {
        return StoredVolumes.require(cluster, id, entities.read(WorkflowIds.volume(cluster, id), VolumeState.class));
    }

    /**
     * A workflow that is started in a mistyped cluster would wait for a worker for ever. After a total loss, a
     * freeze may begin and end before the cluster worker is back.
     */
    public void requireCluster(ClusterId cluster) {
        if (entities.living(WorkflowIds.cluster(cluster), ClusterState.class).isEmpty()
                && entities.freezes().last(cluster).isEmpty()) {
            throw ProblemCode.UNKNOWN_CLUSTER.refusal(
                    "No cluster worker has ever started in cluster %s. Check the name with berth cluster list.",
                    cluster);
        }
    }

    /** Runs a short workflow that puts one question to a plugin, and returns its answer. */
    public <W, R> R inquire(Class<W> type, PluginRef subject, Function<W, R> question) {
        WorkflowOptions options = EntityClient.options(
                        subject.cluster(), WorkflowIds.inquiry(subject.cluster(), UUID.randomUUID()), subject.plugin())
                .setWorkflowExecutionTimeout(subject.rpcTimeout().plusSeconds(1))
                .build();
        return TemporalCalls.within(
                subject.rpcTimeout(), () -> question.apply(entities.client().newWorkflowStub(type, options)));
    }

    /** An unknown name is a 422 in a body, and a 404 in a path. */
    public static <T> T inPath(ProblemCode unknown, Supplier<T> lookUp) {
        try {
            return lookUp.get();
        } catch (Refusal refusal) {
            throw refusal.problem().code() == unknown ? refusal.asNotFound() : refusal;
        }
    }

    private static <K, V> CompletableFuture<V> begin(RecentReads<K, V> reads, K key, boolean fresh, Supplier<V> read) {
        if (fresh) {
            reads.forget(key);
        }
        return reads.begin(key, read);
    }
}
