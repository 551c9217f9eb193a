package berth.api.service.volume;

import static java.util.Objects.requireNonNull;

import berth.api.service.change.ChangeContext;
import berth.api.service.change.ChangeResult;
import berth.api.service.change.ChangeSender;
import berth.api.service.change.ChangeTarget;
import berth.api.service.change.WorkflowWaiter;
import berth.api.service.lookup.EntityLookup;
import berth.api.service.lookup.StoredVolumes;
import berth.model.csi.Capacity;
import berth.model.csi.Segments;
import berth.model.csi.TopologyRequest;
import berth.model.id.SnapshotName;
import berth.model.id.VolumeId;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.model.spec.Source;
import berth.model.spec.VolumeSpec;
import berth.temporal.CopyGuard;
import berth.temporal.EntityClient;
import berth.temporal.StoredEntity;
import berth.temporal.UpdateSender;
import berth.workflows.message.RevertOrder;
import berth.workflows.message.Stamp;
import berth.workflows.message.WorkflowIds;
import berth.workflows.snapshot.rules.SnapshotView;
import berth.workflows.volume.VolumeWorkflow;
import berth.workflows.volume.request.DefineRequest;
import berth.workflows.volume.rules.Volume;
import berth.workflows.volume.state.RevertState;
import berth.workflows.volume.state.VolumeState;
import berth.workflows.volume.view.VolumeView;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** Works out a revert, and waits for the volume's workflow to carry it out. */
public final class RevertOperations {
    private static final int LONGEST_STEM = 96;
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

    private final EntityClient entities;
    private final EntityLookup lookup;
    private final ChangeSender sender;
    private final WorkflowWaiter waiter;

    public RevertOperations(EntityClient entities, EntityLookup lookup, ChangeSender sender, WorkflowWaiter waiter) {
        this.entities = entities;
        this.lookup = lookup;
        this.sender = sender;
        this.waiter = waiter;
    }

    public CompletableFuture<ChangeResult<VolumeView>> revert(
            ChangeContext change, VolumeId id, SnapshotName snapshot) {
        String workflowId = WorkflowIds.volume(change.cluster(), id);
        return sender.submit(change, ChangeTarget.of(workflowId), () -> {
            entities.freezes().requireThawed(change.cluster(), "volume is reverted");
            VolumeState volume = lookup.volume(change.cluster(), id).state();
            RevertOrder order = order(
                    volume,
                    new SourceResolver(entities, change.cluster()).snapshot(snapshot, "snapshot"),
                    change.stamp());
            new CopyGuard(entities, sender)
                    .releaseFinished(workflowId, volume.safeguards().dependants());
            VolumeId spare = sender.update(
                            workflowId,
                            () -> entities.running(VolumeWorkflow.class, workflowId)
                                    .revert(order))
                    .orElseThrow(() -> UpdateSender.stale(workflowId));
            return waiter.until(workflowId, VolumeState.class, change.waitLeft(), read -> evaluate(volume, spare, read))
                    .thenCompose(result -> result.finished()
                            ? untilUsable(change, spare, result.value())
                            : CompletableFuture.completedFuture(result));
        });
    }

    /** The new disk is as large as the old, and in the same place. */
    private RevertOrder order(VolumeState volume, SnapshotView snapshot, Stamp stamp) {
        Capacity asked = volume.spec().capacity();
        SourceResolver.requireFit(
                volume.plugin(),
                new Capacity(0, asked.max()),
                "Snapshot " + snapshot.name(),
                snapshot.plugin(),
                snapshot.state(),
                snapshot.sizeBytes());
        if (snapshot.home() != null && !snapshot.home().equals(volume.home())) {
            throw ProblemCode.OUTSIDE_TOPOLOGY.refusal(
                    "Snapshot %s lives on node %s, and volume %s does not. Create a new volume from it.",
                    snapshot.name(), snapshot.home(), volume.id());
        }
        long bytes = Math.max(Math.max(volume.storage().capacityBytes(), asked.min()), snapshot.sizeBytes());
        List<Segments> places = volume.storage().topology();
        VolumeSpec spec = volume.spec()
                .forCopy(
                        new Source(snapshot.name(), null, snapshot.externalId(), null),
                        new Capacity(bytes, asked.max() == 0 ? 0 : Math.max(asked.max(), bytes)),
                        places.isEmpty() || volume.spec().locality() != null
                                ? volume.spec().topology()
                                : new TopologyRequest(places, places));
        String uid = UUID.randomUUID().toString();
        String id = volume.id().value();
        VolumeId spare = new VolumeId(id.substring(0, Math.min(id.length(), LONGEST_STEM)) + "-before-"
                + TIME.format(stamp.sentAt()) + "-" + uid.substring(0, 4));
        Volume.checkCreate(
                new DefineRequest(
                        volume.cluster(),
                        spare,
                        uid,
                        spec,
                        false,
                        false,
                        null,
                        null,
                        lookup.clusterContext(volume.cluster(), volume.plugin()),
                        stamp,
                        volume.id()),
                Instant.now());
        return new RevertOrder(
                snapshot.name(), spare, uid, spec, snapshot.sizeBytes() != 0 && snapshot.sizeBytes() < bytes, stamp);
    }

    private static ChangeResult<VolumeView> evaluate(
            VolumeState before, VolumeId spare, Optional<StoredEntity<VolumeState>> read) {
        StoredEntity<VolumeState> volume = StoredVolumes.present(read)
                .filter(found -> found.state().uid().equals(before.uid()))
                .orElseThrow(() -> ProblemCode.VOLUME_DELETING.refusal(
                        "Volume %s was deleted while this request waited.", before.id()));
        RevertState revert = volume.state().revert();
        if (revert.refusal() != null && requireNonNull(revert.order()).spare().equals(spare)) {
            throw new Refusal(revert.refusal());
        }
        return new ChangeResult<>(StoredVolumes.view(volume), !revert.handsDiskTo(spare));
    }

    /** The volume with the replaced data hears last that the revert is done, and takes no request until then. */
    private CompletableFuture<ChangeResult<VolumeView>> untilUsable(
            ChangeContext change, VolumeId spare, VolumeView reverted) {
        return waiter.until(
                WorkflowIds.volume(change.cluster(), spare),
                VolumeState.class,
                change.waitLeft().plusMillis(1),
                new ChangeResult<>(reverted, false),
                read -> new ChangeResult<>(
                        reverted,
                        read.filter(found -> found.running()
                                        && found.state().revert().isSpare())
                                .isEmpty()));
    }
}
