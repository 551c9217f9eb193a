package berth.api.service.attachment;

import berth.api.service.change.ChangeContext;
import berth.api.service.change.ChangeResult;
import berth.api.service.change.ChangeSender;
import berth.api.service.change.ChangeTarget;
import berth.api.service.change.HeldUpdates;
import berth.api.service.change.WorkflowWaiter;
import berth.api.service.lookup.EntityLookup;
import berth.api.service.lookup.StoredVolumes;
import berth.model.id.AttachmentName;
import berth.model.id.VolumeId;
import berth.model.problem.Refusal;
import berth.temporal.EntityClient;
import berth.temporal.StoredEntity;
import berth.temporal.TemporalCalls;
import berth.temporal.UpdateSender;
import berth.workflows.message.WorkflowIds;
import berth.workflows.progress.Progress;
import berth.workflows.volume.VolumeWorkflow;
import berth.workflows.volume.VolumeWorkflow.Detaching;
import berth.workflows.volume.request.DetachRequest;
import berth.workflows.volume.state.VolumeState;
import berth.workflows.volume.state.VolumeUsage;
import berth.workflows.volume.view.AttachmentView;
import berth.workflows.volume.view.VolumeViews;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Sends a detach, which nothing can refuse, and waits for it. */
final class Detacher {
    private static final HeldUpdates.Kind<Detaching> DETACH =
            new HeldUpdates.Kind<>(VolumeWorkflow.DETACH_AND_REPORT, Detaching.class);

    /** How long a worker has to take the Update, which spares every read. Then a Signal is stored instead. */
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private final EntityClient entities;
    private final EntityLookup lookup;
    private final ChangeSender sender;
    private final HeldUpdates updates;
    private final WorkflowWaiter waiter;

    Detacher(EntityClient entities, EntityLookup lookup, ChangeSender sender, WorkflowWaiter waiter) {
        this.entities = entities;
        this.lookup = lookup;
        this.sender = sender;
        this.updates = new HeldUpdates(entities, sender);
        this.waiter = waiter;
    }

    CompletableFuture<ChangeResult<Optional<AttachmentView>>> detach(
            ChangeContext change, VolumeId volume, AttachmentName name, @Nullable String uid, boolean force) {
        String workflowId = WorkflowIds.volume(change.cluster(), volume);
        return sender.submit(
                change,
                new ChangeTarget(ChangeTarget.Lane.RELEASE, workflowId, List.of(workflowId + "/" + name)),
                () -> {
                    DetachRequest request = new DetachRequest(name, uid, change.stamp());
                    VolumeWorkflow workflow = entities.running(VolumeWorkflow.class, workflowId);
                    if (force) {
                        return readAndAwait(
                                change, workflowId, request, sender.command(workflowId, () -> workflow.force(request)));
                    }
                    // It is sent before any read, since it must also stop an attach that no read shows yet.
                    return tryUpdate(change, workflowId, request)
                            .map(result -> result.thenCompose(known -> known.map(
                                            detaching -> await(change, workflowId, detaching))
                                    .orElseGet(() -> sender.beginInBackground(
                                            () -> readAndAwait(change, workflowId, request, true)))))
                            .orElseGet(() -> readAndAwait(
                                    change,
                                    workflowId,
                                    request,
                                    TemporalCalls.ifRunning(() -> workflow.detach(request))));
                });
    }

    private Optional<CompletableFuture<Optional<Detaching>>> tryUpdate(
            ChangeContext change, String workflowId, DetachRequest request) {
        try {
            return TemporalCalls.within(
                    HeldUpdates.LONGEST_HOLD.plus(PATIENCE),
                    () -> updates.send(change, workflowId, DETACH, request, PATIENCE));
        } catch (Refusal notTaken) {
            return Optional.empty();
        }
    }

    private CompletableFuture<ChangeResult<Optional<AttachmentView>>> await(
            ChangeContext change, String workflowId, Detaching detaching) {
        Tracker tracker = new Tracker(detaching.uids(), detaching.last());
        return waiter.until(
                workflowId,
                VolumeState.class,
                change.waitLeft(),
                detaching.finished()
                        ? tracker.finished()
                        : new ChangeResult<>(Optional.ofNullable(detaching.last()), false),
                tracker::evaluate);
    }

    private CompletableFuture<ChangeResult<Optional<AttachmentView>>> readAndAwait(
            ChangeContext change, String workflowId, DetachRequest request, boolean delivered) {
        Optional<StoredEntity<VolumeState>> first = StoredVolumes.present(entities.read(workflowId, VolumeState.class));
        if (first.isPresent() && !delivered) {
            throw UpdateSender.stale(workflowId);
        }
        if (first.isEmpty()) {
            lookup.requireCluster(change.cluster());
        }
        Tracker tracker = new Tracker(
                first.map(found -> new VolumeUsage(found.state()).coveredBy(request))
                        .orElse(List.of()),
                null);
        return waiter.until(
                workflowId, VolumeState.class, change.waitLeft(), tracker.evaluate(first), tracker::evaluate);
    }

    /** Follows the attachments that a DELETE began with, and not a later one of the same name. */
    private static final class Tracker {
        private final List<String> uids;
        private volatile @Nullable AttachmentView lastSeen;

        Tracker(List<String> uids, @Nullable AttachmentView lastSeen) {
            this.uids = uids;
            this.lastSeen = lastSeen;
        }

        ChangeResult<Optional<AttachmentView>> finished() {
            return new ChangeResult<>(
                    Optional.ofNullable(lastSeen)
                            .map(last -> last.as(AttachmentView.State.DETACHED, Progress.NONE, Instant.now())),
                    true);
        }

        ChangeResult<Optional<AttachmentView>> evaluate(Optional<StoredEntity<VolumeState>> read) {
            Optional<StoredEntity<VolumeState>> volume = StoredVolumes.present(read);
            AttachmentView view = volume.flatMap(found -> new VolumeViews(found.state(), found.seen()).firstOf(uids))
                    .orElse(null);
            if (view == null) {
                return finished();
            }
            lastSeen = view;
            // The Signal is stored, though no worker has processed it yet.
            return new ChangeResult<>(
                    Optional.of(
                            view.state() == AttachmentView.State.DETACHING
                                    ? view
                                    : view.as(
                                            AttachmentView.State.DETACHING,
                                            volume.orElseThrow().seen().overrule(Progress.NONE),
                                            Instant.now())),
                    false);
        }
    }
}
