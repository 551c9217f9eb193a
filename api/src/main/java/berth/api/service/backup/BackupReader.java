package berth.api.service.backup;

import berth.api.service.lookup.EntityLookup;
import berth.model.id.ClusterId;
import berth.model.id.Id;
import berth.model.problem.ProblemCode;
import berth.model.rest.cluster.BackupRecordJson;
import berth.model.spec.PluginSettings;
import berth.model.text.Kebab;
import berth.temporal.CompleteListing;
import berth.temporal.EntityClient;
import berth.temporal.Page;
import berth.temporal.Parallel;
import berth.temporal.StoredEntity;
import berth.workflows.entity.Phase;
import berth.workflows.freeze.rules.FreezeState;
import berth.workflows.ledger.SavedPlugin;
import berth.workflows.plugin.PluginWorkflow;
import berth.workflows.plugin.rules.PluginState;
import berth.workflows.protocol.Payloads;
import berth.workflows.schedule.ScheduleWorkflow;
import berth.workflows.schedule.rules.ScheduleState;
import berth.workflows.snapshot.SnapshotWorkflow;
import berth.workflows.snapshot.rules.SnapshotState;
import berth.workflows.snapshot.rules.SnapshotView;
import berth.workflows.volume.VolumeWorkflow;
import berth.workflows.volume.state.NodeInputs;
import berth.workflows.volume.state.VolumeState;
import berth.workflows.volumeclass.ClassWorkflow;
import berth.workflows.volumeclass.rules.ClassState;
import com.fasterxml.jackson.core.type.TypeReference;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a cluster's plugin settings, classes, volumes, snapshots and schedules, a page at a time. A list gives only IDs, and each is read directly. */
public final class BackupReader {
    private static final List<String> TYPES = List.of(
            PluginWorkflow.TYPE, ClassWorkflow.TYPE, VolumeWorkflow.TYPE, SnapshotWorkflow.TYPE, ScheduleWorkflow.TYPE);
    private static final Pattern TOKEN = Pattern.compile("([0-4])\\.(.*)");
    private static final int READS_AT_ONCE = 8;

    private final EntityClient entities;
    private final EntityLookup lookup;

    public BackupReader(EntityClient entities, EntityLookup lookup) {
        this.entities = entities;
        this.lookup = lookup;
    }

    /** A record may come twice. It is refused while the records are known to be incomplete. */
    public Page<BackupRecordJson> page(ClusterId cluster, int limit, @Nullable String after) {
        Matcher token = TOKEN.matcher(after == null ? "0." : after);
        if (!token.matches()) {
            throw EntityClient.badToken();
        }
        lookup.requireCluster(cluster);
        // It would replace a good backup with one of older records.
        entities.freezes().current(cluster).filter(FreezeState::followsRestore).ifPresent(freeze -> {
            throw ProblemCode.CLUSTER_FROZEN.refusal(
                    "Cluster %s is recovering, so a backup would be incomplete. %s", cluster, freeze.reason());
        });
        int part = Integer.parseInt(token.group(1));
        Page<String> ids = new CompleteListing(entities, cluster, TYPES.get(part))
                .page(limit, token.group(2).isEmpty() ? null : token.group(2));
        List<BackupRecordJson> records =
                Parallel.map(ids.items(), READS_AT_ONCE, id -> read(TYPES.get(part), id)).stream()
                        .flatMap(Optional::stream)
                        .toList();
        String nextPart = part + 1 < TYPES.size() ? (part + 1) + "." : null;
        return new Page<>(records, ids.next() == null ? nextPart : part + "." + ids.next());
    }

    private Optional<BackupRecordJson> read(String type, String workflowId) {
        return switch (type) {
            case PluginWorkflow.TYPE ->
                entities.living(workflowId, PluginState.class)
                        .map(found -> new SavedPlugin(
                                found.state().name(), found.state().info().settingsOrDefaults()))
                        .filter(plugin -> !plugin.settings().equals(PluginSettings.DEFAULTS))
                        .map(plugin -> saved(BackupRecordJson.PLUGIN, plugin.name(), plugin));
            case ClassWorkflow.TYPE ->
                entities.living(workflowId, ClassState.class)
                        .flatMap(found -> found.state().saved())
                        .map(found -> saved(BackupRecordJson.CLASS, found.name(), found));
            case ScheduleWorkflow.TYPE ->
                entities.living(workflowId, ScheduleState.class)
                        .flatMap(found -> found.state().saved())
                        .map(found -> saved(BackupRecordJson.SCHEDULE, found.name(), found));
            case VolumeWorkflow.TYPE -> volume(workflowId);
            default -> snapshot(workflowId);
        };
    }

    private Optional<BackupRecordJson> volume(String workflowId) {
        return entities.living(workflowId, VolumeState.class)
                .map(StoredEntity::state)
                .filter(volume -> volume.phase() != Phase.DELETED)
                .map(volume -> volume.phase() == Phase.READY
                        ? saved(BackupRecordJson.VOLUME, volume.id(), new NodeInputs(volume).saved())
                        : skipped("Volume", volume.id(), volume.phase()));
    }

    private Optional<BackupRecordJson> snapshot(String workflowId) {
        return entities.living(workflowId, SnapshotState.class)
                .filter(found -> !found.state().ended())
                .map(found -> {
                    SnapshotView view = found.state().view(found.seen());
                    return found.state()
                            .saved()
                            .map(snapshot -> saved(BackupRecordJson.SNAPSHOT, view.name(), snapshot))
                            .orElseGet(() -> skipped("Snapshot", view.name(), view.state()));
                });
    }

    private static BackupRecordJson saved(String kind, Id name, Object content) {
        return new BackupRecordJson(
                kind,
                name.value(),
                Payloads.JSON.convertValue(content, new TypeReference<Map<String, Object>>() {}),
                null);
    }

    private static BackupRecordJson skipped(String noun, Id name, Phase phase) {
        return new BackupRecordJson(
                BackupRecordJson.SKIPPED,
                name.value(),
                null,
                noun + " " + name + " was " + Kebab.of(phase) + ", so the backup does not have it.");
    }
}
