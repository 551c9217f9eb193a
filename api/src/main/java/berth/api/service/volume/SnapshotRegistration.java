package berth.api.service.volume;

import static java.util.Objects.requireNonNullElse;

import berth.api.service.change.ChangeContext;
import berth.api.service.lookup.EntityLookup;
import berth.model.csi.Feature;
import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.SnapshotName;
import berth.model.problem.ProblemCode;
import berth.model.report.ForeignSnapshot;
import berth.temporal.EntityClient;
import berth.temporal.TemporalCalls;
import berth.workflows.activity.PluginRef;
import berth.workflows.activity.StorageActivities;
import berth.workflows.info.ClusterContext;
import berth.workflows.inquiry.Inquiries;
import berth.workflows.snapshot.rules.SnapshotRequest;
import berth.workflows.snapshot.rules.SnapshotState;
import berth.workflows.step.Reply;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Checks a snapshot that berth did not take, against berth's own records and against its driver. */
record SnapshotRegistration(EntityClient entities, EntityLookup lookup) {
    SnapshotRequest request(ChangeContext change, SnapshotName name, SnapshotOperations.Registered wanted) {
        ClusterId cluster = change.cluster();
        ClusterContext context = lookup.clusterContext(cluster, wanted.plugin());
        NodeId home = context.plugin().nodeLocal() ? wanted.node() : null;
        if (context.plugin().nodeLocal() && home == null) {
            throw ProblemCode.NODE_REQUIRED.refusal(
                    "Plugin %s is node-local. Give the node that has the snapshot.", wanted.plugin());
        }
        Optional.ofNullable(wanted.node()).ifPresent(node -> lookup.node(cluster, node));
        new SourceResolver(entities, cluster)
                .snapshotWith(wanted.plugin(), wanted.externalId())
                .filter(other -> !other.equals(name))
                .ifPresent(other -> {
                    throw ProblemCode.SNAPSHOT_CONFLICT.refusal(
                            "%s is snapshot %s already. Use that name.", wanted.externalId(), other);
                });
        boolean checks = home == null
                && context.plugin().validate()
                && context.controller().has(Feature.LIST_SNAPSHOTS);
        ForeignSnapshot found =
                checks ? ask(cluster, wanted) : new ForeignSnapshot(wanted.externalId(), "", 0, null, true, false);
        SnapshotRequest request = new SnapshotRequest(
                cluster,
                name,
                UUID.randomUUID().toString(),
                null,
                wanted.plugin(),
                null,
                home,
                Map.of(),
                wanted.credentials(),
                context,
                change.stamp(),
                null,
                new Reply.Snapshotted(
                        found.externalId(),
                        found.sizeBytes(),
                        requireNonNullElse(found.createdAt(), change.stamp().sentAt()),
                        true,
                        found.inGroup()));
        SnapshotState.checkCreate(request, Instant.now());
        return request;
    }

    private ForeignSnapshot ask(ClusterId cluster, SnapshotOperations.Registered wanted) {
        PluginRef subject = new PluginRef(cluster, wanted.plugin(), TemporalCalls.DEADLINE);
        ForeignSnapshot found = lookup
                .inquire(
                        Inquiries.Snapshots.class,
                        subject,
                        driver -> driver.ask(new StorageActivities.SnapshotQuestion(
                                subject, wanted.credentials(), wanted.externalId(), 1, null)))
                .stream()
                .findFirst()
                .orElseThrow(() -> ProblemCode.DRIVER_REFUSED.refusal(
                        "Plugin %s has no snapshot %s. Check the ID with: berth plugin snapshots %1$s",
                        wanted.plugin(), wanted.externalId()));
        if (!found.ready()) {
            throw ProblemCode.VOLUME_NOT_READY.refusal(
                    "Snapshot %s is not ready on the storage. Register it once it is.", wanted.externalId());
        }
        return found;
    }
}
