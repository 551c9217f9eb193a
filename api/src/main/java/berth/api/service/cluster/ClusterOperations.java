package berth.api.service.cluster;

import berth.api.service.change.ChangeContext;
import berth.api.service.change.ChangeResult;
import berth.api.service.change.ChangeSender;
import berth.api.service.change.ChangeTarget;
import berth.api.service.lookup.EntityLookup;
import berth.api.service.lookup.StoredVolumes;
import berth.io.SecretKeys;
import berth.model.id.ClusterId;
import berth.model.report.AuditReport;
import berth.model.secret.Credentials;
import berth.model.secret.Sealed;
import berth.temporal.EntityClient;
import berth.temporal.SharedReads;
import berth.temporal.StoredEntity;
import berth.temporal.TemporalCalls;
import berth.workflows.cluster.ClusterWorkflow;
import berth.workflows.cluster.rules.ClusterState;
import berth.workflows.gc.AuditWorkflow;
import berth.workflows.message.WorkflowIds;
import berth.workflows.protocol.Attributes;
import berth.workflows.snapshot.SnapshotWorkflow;
import berth.workflows.snapshot.rules.SnapshotState;
import berth.workflows.volume.VolumeWorkflow;
import berth.workflows.volume.state.VolumeState;
import berth.workflows.volumeclass.ClassWorkflow;
import berth.workflows.volumeclass.rules.ClassState;
import io.grpc.Context;
import io.temporal.client.WithStartWorkflowOperation;
import io.temporal.client.WorkflowClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Lists clusters, audits them and reseals their secrets. */
public final class ClusterOperations {
    private static final AuditReport UNFINISHED = new AuditReport(
            List.of(),
            List.of(),
            List.of("The audit is still running. Its findings will be in the cluster worker's log, and in its trace."));

    private final EntityClient entities;
    private final EntityLookup lookup;
    private final ChangeSender sender;
    private final SecretKeys keys;
    private final SharedReads shared = new SharedReads();

    public ClusterOperations(EntityClient entities, EntityLookup lookup, ChangeSender sender, SecretKeys keys) {
        this.entities = entities;
        this.lookup = lookup;
        this.sender = sender;
        this.keys = keys;
    }

    /** Those in which a cluster worker has ever started, by name. */
    public List<ClusterId> list() {
        return shared.read(
                "clusters",
                () -> entities
                        .all(
                                "WorkflowType = '" + ClusterWorkflow.TYPE + "' AND " + Attributes.RUNNING,
                                ClusterState.class)
                        .stream()
                        .map(found -> found.state().cluster())
                        .distinct()
                        .sorted()
                        .toList());
    }

    /** Retries all that is stuck, and compares with the storage. */
    public CompletableFuture<ChangeResult<AuditReport>> collectGarbage(ChangeContext change, boolean detachStrays) {
        ClusterId cluster = change.cluster();
        String workflowId = WorkflowIds.inquiry(cluster, UUID.randomUUID());
        return sender.submit(change, ChangeTarget.of(workflowId), () -> {
            lookup.requireCluster(cluster);
            TemporalCalls.run(() -> {
                AuditWorkflow.Turn turn = entities.starting(AuditWorkflow.Turn.class, cluster, workflowId, null);
                WorkflowClient.executeUpdateWithStart(
                        turn::acknowledge,
                        EntityClient.toCompletion(),
                        new WithStartWorkflowOperation<>(
                                turn::run, new AuditWorkflow.Request(cluster, true, detachStrays)));
            });
            return reportOf(workflowId, change.waitLeft());
        });
    }

    /** Seals every stored secret with the first key, and counts the volumes, snapshots and classes that changed. */
    public CompletableFuture<ChangeResult<Integer>> reseal(ChangeContext change) {
        return sender.background(() -> {
            AtomicInteger resealed = new AtomicInteger();
            // A workflow that begins a new run moves in the list, and a pass can miss it.
            int before;
            do {
                before = resealed.get();
                entities.scan(
                        Attributes.living(VolumeWorkflow.TYPE, change.cluster()),
                        VolumeState.class,
                        listed -> resealed.addAndGet(resealVolume(listed) ? 1 : 0));
                entities.scan(
                        Attributes.living(SnapshotWorkflow.TYPE, change.cluster()),
                        SnapshotState.class,
                        listed -> resealed.addAndGet(resealSnapshot(listed) ? 1 : 0));
                entities.scan(
                        Attributes.living(ClassWorkflow.TYPE, change.cluster()),
                        ClassState.class,
                        listed -> resealed.addAndGet(resealClass(listed) ? 1 : 0));
            } while (resealed.get() > before);
            return new ChangeResult<>(resealed.get(), true);
        });
    }

    private CompletableFuture<ChangeResult<AuditReport>> reportOf(String workflowId, Duration maxWait) {
        ChangeResult<AuditReport> unfinished = new ChangeResult<>(UNFINISHED, false);
        CompletableFuture<ChangeResult<AuditReport>> answer = new CompletableFuture<ChangeResult<AuditReport>>()
                .completeOnTimeout(unfinished, maxWait.toMillis(), TimeUnit.MILLISECONDS);
        // Leave the gRPC context, whose deadline would end this wait early.
        Context.ROOT.run(() -> entities.client()
                .newUntypedWorkflowStub(workflowId)
                .getResultAsync(maxWait.toSeconds() + 2, TimeUnit.SECONDS, AuditReport.class)
                .thenAccept(report -> answer.complete(new ChangeResult<>(report, true)))
                .exceptionally(unanswered -> null)
                .isDone());
        return answer;
    }

    private boolean resealVolume(StoredEntity<VolumeState> listed) {
        // The list may lag. Read again, since the operator will delete the old key after this answer.
        Optional<StoredEntity<VolumeState>> volume =
                StoredVolumes.present(entities.read(listed.workflowId(), VolumeState.class));
        Map<String, Sealed> replacements =
                replacements(volume.map(found -> found.state().spec().sealedValues()));
        return !replacements.isEmpty()
                && sender.command(
                        listed.workflowId(),
                        () -> entities.running(VolumeWorkflow.class, listed.workflowId())
                                .reseal(replacements));
    }

    private boolean resealSnapshot(StoredEntity<SnapshotState> listed) {
        StoredEntity<SnapshotState> snapshot =
                entities.read(listed.workflowId(), SnapshotState.class).orElse(listed);
        Credentials fresh = snapshot.state().credentials().resealed(keys::reseal);
        entities.reviveIfTerminated(
                SnapshotWorkflow.TYPE, snapshot, snapshot.state().request().plugin());
        return !fresh.equals(snapshot.state().credentials())
                && sender.command(
                        listed.workflowId(),
                        () -> entities.running(SnapshotWorkflow.class, listed.workflowId())
                                .renewCredentials(fresh));
    }

    private boolean resealClass(StoredEntity<ClassState> listed) {
        StoredEntity<ClassState> stored =
                entities.read(listed.workflowId(), ClassState.class).orElse(listed);
        entities.reviveIfTerminated(ClassWorkflow.TYPE, stored, null);
        Map<String, Sealed> replacements =
                replacements(stored.state().saved().map(saved -> saved.fields().sealedValues()));
        return !replacements.isEmpty()
                && sender.command(
                        listed.workflowId(),
                        () -> entities.running(ClassWorkflow.class, listed.workflowId())
                                .reseal(replacements));
    }

    /** For those that are not under the first key. */
    private Map<String, Sealed> replacements(Optional<List<Sealed>> values) {
        Map<String, Sealed> replacements = new TreeMap<>();
        values.orElse(List.of()).forEach(old -> replacements.put(old.text(), keys.reseal(old)));
        replacements
                .entrySet()
                .removeIf(entry -> entry.getKey().equals(entry.getValue().text()));
        return replacements;
    }
}
