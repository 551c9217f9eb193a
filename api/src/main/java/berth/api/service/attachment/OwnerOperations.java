package berth.api.service.attachment;

import berth.api.service.change.ChangeContext;
import berth.api.service.change.ChangeResult;
import berth.api.service.change.ChangeSender;
import berth.api.service.change.ChangeTarget;
import berth.api.service.change.WorkflowWaiter;
import berth.api.service.lookup.EntityLookup;
import berth.model.id.ClusterId;
import berth.model.id.OwnerName;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.model.text.Durations;
import berth.model.text.InvalidInputException;
import berth.temporal.EntityClient;
import berth.temporal.LostWorkflows;
import berth.temporal.Page;
import berth.temporal.StoredEntity;
import berth.temporal.TemporalCalls;
import berth.temporal.UpdateSender;
import berth.workflows.message.OwnerClaim;
import berth.workflows.message.Stamp;
import berth.workflows.message.WorkflowIds;
import berth.workflows.owner.OwnerWorkflow;
import berth.workflows.owner.rules.OwnerState;
import berth.workflows.owner.rules.OwnerView;
import berth.workflows.progress.Progress;
import berth.workflows.protocol.Attributes;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Owners, their leases and their release. */
public final class OwnerOperations {
    private final EntityClient entities;
    private final EntityLookup lookup;
    private final ChangeSender sender;
    private final WorkflowWaiter waiter;

    public OwnerOperations(EntityClient entities, EntityLookup lookup, ChangeSender sender, WorkflowWaiter waiter) {
        this.entities = entities;
        this.lookup = lookup;
        this.sender = sender;
        this.waiter = waiter;
    }

    public OwnerView get(ClusterId cluster, OwnerName name) {
        return entities.living(WorkflowIds.owner(cluster, name), OwnerState.class)
                .map(found -> found.state().view())
                .filter(OwnerOperations::exists)
                .orElseThrow(() -> ProblemCode.UNKNOWN_OWNER.refusal(
                        "Cluster %s has no owner %s. One exists from its first attachment or lease until it is released.",
                        cluster, name));
    }

    public Page<OwnerView> list(ClusterId cluster, int limit, @Nullable String after) {
        return entities.list(Attributes.living(OwnerWorkflow.TYPE, cluster), OwnerState.class, limit, after)
                .map(page -> page.stream()
                        .map(each -> each.state().view())
                        .filter(OwnerOperations::exists)
                        .sorted(Comparator.comparing(OwnerView::name))
                        .toList());
    }

    /** Starts or renews a lease. Without {@code lease} it renews the current one, if any. */
    public CompletableFuture<ChangeResult<OwnerView>> put(
            ChangeContext change, OwnerName name, @Nullable Duration lease) {
        if (lease != null && lease.compareTo(OwnerState.SHORTEST_LEASE) < 0) {
            throw new InvalidInputException(
                    "lease must be at least " + Durations.format(OwnerState.SHORTEST_LEASE) + ".");
        }
        return sender.submit(
                change,
                ChangeTarget.of(ChangeTarget.Lane.RENEWAL, WorkflowIds.owner(change.cluster(), name)),
                () -> CompletableFuture.completedFuture(new ChangeResult<>(
                        update(change, name, owner -> owner.renew(lease, change.stamp())), true)));
    }

    public CompletableFuture<ChangeResult<OwnerView>> delete(ChangeContext change, OwnerName name) {
        String workflowId = WorkflowIds.owner(change.cluster(), name);
        OwnerView released = new OwnerView(name, OwnerView.State.RELEASED, null, null, List.of(), null);
        return sender.submit(change, ChangeTarget.of(ChangeTarget.Lane.RELEASE, workflowId), () -> {
            Stamp stamp = change.stamp();
            if (!TemporalCalls.ifRunning(
                    () -> entities.running(OwnerWorkflow.class, workflowId).release(stamp))) {
                if (!runsAgain(change.cluster(), name)) {
                    return CompletableFuture.completedFuture(new ChangeResult<>(released, true));
                }
                TemporalCalls.run(
                        () -> entities.running(OwnerWorkflow.class, workflowId).release(stamp));
            }
            return waiter.until(
                    workflowId,
                    OwnerState.class,
                    change.waitLeft(),
                    read -> read.filter(
                                    owner -> owner.living() && !owner.state().releasedSince(stamp.sentAt()))
                            .map(owner -> new ChangeResult<>(releasing(owner), false))
                            .orElse(new ChangeResult<>(released, true)));
        });
    }

    /** Records the claim, then sends the attach. The claim is taken back only if the attach was surely refused. */
    <R> R whileClaimed(ChangeContext change, OwnerName name, OwnerClaim claim, Supplier<R> attach) {
        update(change, name, owner -> {
            owner.claim(claim, change.stamp());
            return true;
        });
        try {
            return attach.get();
        } catch (Refusal refusal) {
            if (refusal.status() != ProblemCode.UNAVAILABLE.status()) {
                TemporalCalls.ifRunning(
                        () -> entities.running(OwnerWorkflow.class, WorkflowIds.owner(change.cluster(), name))
                                .left(claim.uid()));
            }
            throw refusal;
        }
    }

    /** An owner that was terminated, or whose workflow is lost, may still have attachments. */
    private boolean runsAgain(ClusterId cluster, OwnerName name) {
        Optional<StoredEntity<OwnerState>> last = entities.read(WorkflowIds.owner(cluster, name), OwnerState.class);
        if (last.isEmpty()) {
            lookup.requireCluster(cluster);
            return new LostWorkflows(entities, cluster).rebuildOwner(name);
        }
        entities.reviveIfTerminated(OwnerWorkflow.TYPE, last.get(), null);
        return last.get().living();
    }

    private <R> R update(ChangeContext change, OwnerName name, Function<OwnerWorkflow, R> update) {
        String workflowId = WorkflowIds.owner(change.cluster(), name);
        Supplier<Optional<R>> send =
                () -> sender.update(workflowId, () -> update.apply(entities.running(OwnerWorkflow.class, workflowId)));
        return send.get()
                .or(() -> {
                    start(change.cluster(), name);
                    return send.get();
                })
                .orElseThrow(() -> UpdateSender.stale(workflowId));
    }

    private void start(ClusterId cluster, OwnerName name) {
        lookup.requireCluster(cluster);
        entities.ensureRunning(
                OwnerWorkflow.TYPE,
                WorkflowIds.owner(cluster, name),
                OwnerState.class,
                new OwnerState(cluster, name),
                null);
    }

    private static OwnerView releasing(StoredEntity<OwnerState> owner) {
        OwnerView view = owner.state().view();
        String unattended = owner.seen().overrule(Progress.NONE).reason();
        return new OwnerView(
                view.name(),
                OwnerView.State.RELEASING,
                view.lease(),
                view.expiresAt(),
                view.attachments(),
                unattended == null ? view.reason() : unattended);
    }

    private static boolean exists(OwnerView owner) {
        return owner.state() != OwnerView.State.RELEASED;
    }
}
