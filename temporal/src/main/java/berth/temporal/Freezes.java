package berth.temporal;

import berth.model.id.ClusterId;
import berth.model.problem.ProblemCode;
import berth.workflows.freeze.FreezeWorkflow;
import berth.workflows.freeze.rules.FreezeState;
import berth.workflows.message.WorkflowIds;
import berth.workflows.protocol.Attributes;
import io.temporal.api.enums.v1.WorkflowIdConflictPolicy;
import io.temporal.client.WorkflowOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/** Reads and starts clusters' freezes. Neither needs a worker. */
public final class Freezes {
    /** How long a process may go on as if a cluster that has just been frozen were not. */
    public static final Duration NOTICE = Duration.ofSeconds(2);

    private final EntityClient entities;
    private final RecentReads<ClusterId, Optional<FreezeState>> recent = new RecentReads<>(NOTICE);

    Freezes(EntityClient entities) {
        this.entities = entities;
    }

    /** The last one, thawed or not, for as long as Temporal keeps it. */
    public Optional<StoredEntity<FreezeState>> last(ClusterId cluster) {
        return entities.read(WorkflowIds.freeze(cluster), FreezeState.class);
    }

    public Optional<FreezeState> current(ClusterId cluster) {
        Optional<FreezeState> freeze = last(cluster).flatMap(Freezes::inForce);
        if (freeze.isPresent()) {
            recent.put(cluster, freeze);
        }
        return freeze;
    }

    /** Like {@link #current}, but may miss a freeze that is younger than {@link #NOTICE}. */
    public Optional<FreezeState> recent(ClusterId cluster) {
        // A freeze is read again, so that a thaw is seen at once.
        return Parallel.await(beginRecent(cluster)).flatMap(seen -> current(cluster));
    }

    /** Starts the read for {@link #recent}, so that it runs beside others. */
    public CompletableFuture<Optional<FreezeState>> beginRecent(ClusterId cluster) {
        return recent.begin(cluster, () -> last(cluster).flatMap(Freezes::inForce));
    }

    /** {@code what} continues "so no", as in "volume is destroyed". */
    public void requireThawed(ClusterId cluster, String what) {
        recent(cluster).ifPresent(freeze -> {
            throw ProblemCode.CLUSTER_FROZEN.refusal(
                    "Cluster %s is frozen, so no %s. %s", cluster, what, freeze.reason());
        });
    }

    /** Freezes the cluster, or adds the cause to the freeze that it is in. */
    public void freeze(ClusterId cluster, FreezeState.Cause cause, String why) {
        // Another process may start one at the same moment, with its own cause.
        while (current(cluster).filter(freeze -> freeze.has(cause)).isEmpty()) {
            start(cluster, cause, why, UnaryOperator.identity());
        }
    }

    /** The same after a restore, which may have brought back a freeze with reports that no longer hold. */
    public void freezeAnew(ClusterId cluster, FreezeState.Cause cause, String why) {
        start(cluster, cause, why, earlier -> earlier.again(Instant.now()));
        freeze(cluster, cause, why);
    }

    private void start(ClusterId cluster, FreezeState.Cause cause, String why, UnaryOperator<FreezeState> carryOver) {
        Optional<StoredEntity<FreezeState>> last = last(cluster);
        FreezeState state =
                last.flatMap(Freezes::inForce).map(carryOver).orElseGet(() -> new FreezeState(cluster, Instant.now()));
        state.add(cause, why);
        WorkflowOptions options = EntityClient.options(cluster, WorkflowIds.freeze(cluster), null)
                .setMemo(Map.of(Attributes.MEMO, state))
                .setWorkflowIdConflictPolicy(
                        last.filter(StoredEntity::running).isPresent()
                                ? WorkflowIdConflictPolicy.WORKFLOW_ID_CONFLICT_POLICY_TERMINATE_EXISTING
                                : WorkflowIdConflictPolicy.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING)
                .build();
        TemporalCalls.call(() -> entities.client()
                .newUntypedWorkflowStub(FreezeWorkflow.TYPE, options)
                .start(state));
    }

    private static Optional<FreezeState> inForce(StoredEntity<FreezeState> stored) {
        return Optional.of(stored.state()).filter(state -> stored.running() && state.frozen());
    }
}
