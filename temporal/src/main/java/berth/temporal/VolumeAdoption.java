package berth.temporal;

import berth.model.id.ClusterId;
import berth.model.id.ExternalVolumeId;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import berth.model.report.RecoveryEntry;
import berth.workflows.info.ClusterContext;
import berth.workflows.info.ControllerInfo;
import berth.workflows.ledger.SavedVolume;
import berth.workflows.message.WorkflowIds;
import berth.workflows.plugin.rules.PluginState;
import berth.workflows.protocol.Start;
import berth.workflows.volume.VolumeWorkflow;
import berth.workflows.volume.request.AdoptRequest;
import berth.workflows.volume.rules.Volume;
import berth.workflows.volume.state.VolumeState;
import io.temporal.client.WithStartWorkflowOperation;
import io.temporal.client.WorkflowClient;
import java.util.List;
import java.util.Optional;

/** Puts a volume from a backup or a host's ledger into Temporal. */
public record VolumeAdoption(EntityClient entities, ClusterId cluster) {
    /** What a volume or snapshot that is taken up needs to know, even of a plugin that has yet to start. */
    public ClusterContext context(PluginName plugin) {
        return new ClusterContext(
                entities.settings(cluster),
                entities.living(WorkflowIds.plugin(cluster, plugin), PluginState.class)
                        .map(found -> found.state().info())
                        .orElse(ControllerInfo.UNKNOWN));
    }

    /** The volume that has reserved that disk. */
    public Optional<StoredEntity<VolumeState>> holderOf(PluginName plugin, ExternalVolumeId disk) {
        return entities.read(WorkflowIds.external(cluster, plugin, disk), VolumeId.class)
                .filter(StoredEntity::running)
                .flatMap(lock -> entities.living(WorkflowIds.volume(cluster, lock.state()), VolumeState.class))
                .filter(volume -> disk.equals(volume.state().externalId()));
    }

    /** Starts the volume's workflow if the request has what that takes. Returns what was changed. */
    public List<RecoveryEntry> adopt(VolumeId id, AdoptRequest request) {
        String workflowId = WorkflowIds.volume(cluster, id);
        SavedVolume saved = request.volume().orElse(null);
        if (saved == null) {
            return TemporalCalls.ifFound(() -> entities.running(VolumeWorkflow.class, workflowId)
                            .adopt(request)
                            .changes())
                    .orElse(List.of());
        }
        return TemporalCalls.call(() -> {
            VolumeWorkflow workflow = entities.starting(
                    VolumeWorkflow.class, cluster, workflowId, saved.spec().plugin());
            return WorkflowClient.executeUpdateWithStart(
                            workflow::adopt,
                            request,
                            EntityClient.toCompletion(),
                            new WithStartWorkflowOperation<>(workflow::run, Start.<Volume>fresh(null)))
                    .changes();
        });
    }
}
