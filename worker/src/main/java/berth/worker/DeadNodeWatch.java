package berth.worker;

import berth.activities.call.LogScope;
import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.problem.Refusal;
import berth.model.text.Durations;
import berth.temporal.EntityClient;
import berth.temporal.Liveness;
import berth.temporal.StoredEntity;
import berth.temporal.TemporalCalls;
import berth.temporal.Threads;
import berth.workflows.info.NodePlugin;
import berth.workflows.message.NodeClaim;
import berth.workflows.message.Stamp;
import berth.workflows.message.WorkflowIds;
import berth.workflows.node.NodeWorkflow;
import berth.workflows.node.rules.NodeState;
import berth.workflows.plugin.rules.PluginState;
import berth.workflows.step.TaskQueues;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fences nodes that stay unreachable, where {@link FencePolicy} allows it. The node's workflow pings it first. */
final class DeadNodeWatch {
    private static final Logger LOG = LoggerFactory.getLogger(DeadNodeWatch.class);
    private static final Duration INTERVAL = Duration.ofSeconds(1);
    /** Nodes that die together fall silent up to a heartbeat apart. Wait until all show as silent before fencing one. */
    private static final Duration SHORTEST_SILENCE = Liveness.INTERVAL.plusSeconds(2);

    private final LogScope scope;
    private final ClusterId cluster;
    private final EntityClient entities;
    private final Duration fenceAfter;
    private final boolean hasFenceCommand;
    private final FencePolicy policy;
    private Liveness lastLive = Liveness.UNKNOWN;
    private List<FencePolicy.NodeStatus> lastSeen = List.of();

    DeadNodeWatch(LogScope scope, EntityClient entities, Duration fenceAfter, boolean hasFenceCommand) {
        this.hasFenceCommand = hasFenceCommand;
        this.scope = scope;
        this.cluster = scope.cluster();
        this.entities = entities;
        this.fenceAfter = fenceAfter;
        this.policy = new FencePolicy(fenceAfter.compareTo(SHORTEST_SILENCE) < 0 ? SHORTEST_SILENCE : fenceAfter);
    }

    /** Returns when the thread is interrupted. */
    void run() {
        while (Threads.pause(INTERVAL)) {
            check(() -> Duration.ofNanos(System.nanoTime()));
        }
    }

    void check(Supplier<Duration> monotonicClock) {
        try {
            if (entities.freezes().current(cluster).isPresent()) {
                policy.checkFailed(); // A silence counts again from the thaw.
                return;
            }
            List<FencePolicy.NodeStatus> nodes = TemporalCalls.within(Duration.ofSeconds(4), this::observe);
            policy.check(monotonicClock.get(), nodes).stream()
                    .map(node -> CompletableFuture.runAsync(() -> fence(node), task -> Threads.start("fence", task)))
                    .toList()
                    .forEach(CompletableFuture::join);
        } catch (Refusal temporalUnreachable) {
            policy.checkFailed();
        }
    }

    private List<FencePolicy.NodeStatus> observe() {
        Liveness liveness = entities.liveness(cluster);
        // Lists count against a low rate limit, and while the same workers live, no node can have fallen silent.
        if (liveness.sameAs(lastLive) && lastSeen.stream().noneMatch(FencePolicy.NodeStatus::silent)) {
            return lastSeen;
        }
        lastSeen = entities.nodes(cluster).stream()
                .filter(node -> node.report().isPresent() && !node.fenced() && !node.fencing())
                .map(node -> {
                    boolean silent = !liveness.alive(TaskQueues.host(cluster, node.name()));
                    return new FencePolicy.NodeStatus(node.name(), silent, silent && canBeDetached(node.name()));
                })
                .toList();
        lastLive = liveness;
        return lastSeen;
    }

    /** A node that holds nothing needs no fence, and only a fence command cuts one off where no controller does. */
    private boolean canBeDetached(NodeId name) {
        // Lists lag, so the workflow of a listed node may have been deleted.
        NodeState node = entities.read(WorkflowIds.node(cluster, name), NodeState.class)
                .map(StoredEntity::state)
                .orElse(null);
        return node != null
                && !node.claims().isEmpty()
                && node.claims().stream()
                        .map(NodeClaim::plugin)
                        .distinct()
                        .filter(plugin -> !hasFenceCommand)
                        .allMatch(plugin -> {
                            NodePlugin there = node.infoFor(plugin).plugin();
                            return there != null
                                    && !there.nodeOnly()
                                    && entities.read(WorkflowIds.plugin(cluster, plugin), PluginState.class)
                                            .filter(found ->
                                                    found.state().info().cutsHostsOff())
                                            .isPresent();
                        });
    }

    private void fence(NodeId node) {
        Stamp stamp = new Stamp("--fence-after " + Durations.format(fenceAfter), Instant.now());
        try {
            TemporalCalls.run(() -> entities.running(NodeWorkflow.class, WorkflowIds.node(cluster, node))
                    .order(NodeWorkflow.Order.FENCE, stamp));
            scope.about(
                    null,
                    node,
                    () -> LOG.warn(
                            "Fenced node {}, which was unreachable for {}.", node, Durations.format(fenceAfter)));
        } catch (Refusal refusal) {
            scope.about(null, node, () -> LOG.warn("Did not fence node {}: {}", node, refusal.getMessage()));
        }
    }
}
