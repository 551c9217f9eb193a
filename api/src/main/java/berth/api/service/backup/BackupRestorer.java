package berth.api.service.backup;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import berth.api.service.change.ChangeContext;
import berth.api.service.change.ChangeResult;
import berth.api.service.change.ChangeSender;
import berth.api.service.cluster.PluginOperations;
import berth.api.service.lookup.EntityLookup;
import berth.api.service.schedule.ScheduleOperations;
import berth.api.service.volume.ClassOperations;
import berth.io.SecretKeys;
import berth.model.id.Id;
import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.model.rest.cluster.BackupRecordJson;
import berth.model.rest.cluster.RestoredJson;
import berth.model.secret.Sealed;
import berth.model.spec.PluginSettings;
import berth.model.text.InvalidInputException;
import berth.model.text.Kebab;
import berth.temporal.EntityClient;
import berth.temporal.Freezes;
import berth.temporal.Parallel;
import berth.temporal.StoredEntity;
import berth.temporal.Threads;
import berth.temporal.VolumeAdoption;
import berth.workflows.entity.Phase;
import berth.workflows.freeze.rules.FreezeState;
import berth.workflows.info.ClusterContext;
import berth.workflows.ledger.SavedClass;
import berth.workflows.ledger.SavedPlugin;
import berth.workflows.ledger.SavedSchedule;
import berth.workflows.ledger.SavedSnapshot;
import berth.workflows.ledger.SavedVolume;
import berth.workflows.message.Stamp;
import berth.workflows.message.WorkflowIds;
import berth.workflows.protocol.Payloads;
import berth.workflows.schedule.rules.ScheduleState;
import berth.workflows.snapshot.SnapshotWorkflow;
import berth.workflows.snapshot.rules.SnapshotRequest;
import berth.workflows.snapshot.rules.SnapshotState;
import berth.workflows.volume.request.AdoptRequest;
import berth.workflows.volume.state.NodeInputs;
import berth.workflows.volume.state.VolumeState;
import berth.workflows.volumeclass.rules.ClassRequest;
import berth.workflows.volumeclass.rules.ClassState;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Puts back the records that a cluster lacks. It changes none that exists, and calls no driver. */
public final class BackupRestorer {
    private static final int MOST_RECORDS = 1000;
    private static final int AT_ONCE = 8;

    private final EntityClient entities;
    private final EntityLookup lookup;
    private final ChangeSender sender;
    private final SecretKeys keys;
    private final PluginOperations plugins;
    private final ClassOperations classes;
    private final ScheduleOperations schedules;

    /** {@code add} is present if the record is missing. */
    private record Plan(
            RestoredJson.Outcome outcome, @Nullable Runnable add) {}

    public BackupRestorer(
            EntityClient entities,
            EntityLookup lookup,
            ChangeSender sender,
            SecretKeys keys,
            PluginOperations plugins,
            ClassOperations classes,
            ScheduleOperations schedules) {
        this.schedules = schedules;
        this.plugins = plugins;
        this.classes = classes;
        this.entities = entities;
        this.lookup = lookup;
        this.sender = sender;
        this.keys = keys;
    }

    /** All records are checked before the first is added. */
    public CompletableFuture<ChangeResult<RestoredJson>> restore(
            ChangeContext change, @Nullable List<BackupRecordJson> records, boolean dryRun) {
        if (records == null || records.size() > MOST_RECORDS) {
            throw new InvalidInputException("records must be a list of at most " + MOST_RECORDS
                    + " records of a backup. Use: berth restore FILE");
        }
        return sender.background(() -> {
            lookup.requireCluster(change.cluster());
            List<Plan> plans = Parallel.map(records, AT_ONCE, record -> plan(change, record));
            List<Plan> adding =
                    plans.stream().filter(plan -> !dryRun && plan.add() != null).toList();
            if (adding.stream().anyMatch(plan -> plan.outcome().kind().equals(BackupRecordJson.VOLUME))) {
                freeze(change);
            }
            Parallel.map(adding, AT_ONCE, plan -> {
                requireNonNull(plan.add()).run();
                return true;
            });
            return new ChangeResult<>(
                    new RestoredJson(plans.stream().map(Plan::outcome).toList()), true);
        });
    }

    /** A host may hold a volume that is about to look free. */
    private void freeze(ChangeContext change) {
        boolean heeded = entities.freezes().current(change.cluster()).isPresent();
        entities.freezes()
                .freeze(
                        change.cluster(),
                        FreezeState.Cause.LOST_RECORDS,
                        "Volumes were restored from a backup by "
                                + change.stamp().by() + ".");
        if (!heeded) {
            Threads.pause(Freezes.NOTICE);
        }
    }

    private Plan plan(ChangeContext change, BackupRecordJson record) {
        return switch (String.valueOf(record.kind())) {
            case BackupRecordJson.PLUGIN -> plugin(change, read(record, SavedPlugin.class));
            case BackupRecordJson.CLASS -> volumeClass(change, read(record, SavedClass.class));
            case BackupRecordJson.VOLUME -> volume(change, read(record, SavedVolume.class));
            case BackupRecordJson.SNAPSHOT -> snapshot(change, read(record, SavedSnapshot.class));
            case BackupRecordJson.SCHEDULE -> schedule(change, read(record, SavedSchedule.class));
            case BackupRecordJson.SKIPPED ->
                new Plan(
                        new RestoredJson.Outcome(
                                record.kind(), String.valueOf(record.name()), record.kind(), record.reason()),
                        null);
            default ->
                throw new InvalidInputException(
                        "records has one of the kind " + InvalidInputException.quote(String.valueOf(record.kind()))
                                + ", which this berth does not know. Use the version that made the backup.");
        };
    }

    private Plan plugin(ChangeContext change, SavedPlugin saved) {
        PluginSettings existing = new VolumeAdoption(entities, change.cluster())
                .context(saved.name())
                .controller()
                .settings();
        if (existing != null) {
            return kept(
                    BackupRecordJson.PLUGIN,
                    saved.name(),
                    existing.equals(saved.settings()) ? null : "It has other settings.");
        }
        return added(
                BackupRecordJson.PLUGIN,
                saved.name(),
                () -> plugins.store(change.cluster(), saved.name(), saved.settings(), stampNow(change)));
    }

    private Plan volumeClass(ChangeContext change, SavedClass saved) {
        requireKeys("class " + saved.name(), saved.fields().sealedValues());
        return entities.living(WorkflowIds.volumeClass(change.cluster(), saved.name()), ClassState.class)
                .flatMap(found -> found.state().saved())
                .map(existing -> kept(
                        BackupRecordJson.CLASS, saved.name(), existing.equals(saved) ? null : "It has other values."))
                .orElseGet(() -> added(
                        BackupRecordJson.CLASS,
                        saved.name(),
                        () -> classes.define(
                                change.cluster(),
                                saved.name(),
                                new ClassRequest(saved.fields(), false, false, stampNow(change)))));
    }

    private Plan schedule(ChangeContext change, SavedSchedule saved) {
        return entities.living(WorkflowIds.schedule(change.cluster(), saved.name()), ScheduleState.class)
                .flatMap(found -> found.state().saved())
                .map(existing -> kept(
                        BackupRecordJson.SCHEDULE,
                        saved.name(),
                        existing.equals(saved) ? null : "It has other values."))
                .orElseGet(() -> added(
                        BackupRecordJson.SCHEDULE,
                        saved.name(),
                        () -> schedules.define(change.cluster(), saved.name(), saved.spec(), stampNow(change))));
    }

    /** A restore may take longer than a request's stamp lasts. */
    private static Stamp stampNow(ChangeContext change) {
        return new Stamp(change.stamp().by(), Instant.now());
    }

    private Plan volume(ChangeContext change, SavedVolume saved) {
        requireKeys("volume " + saved.id(), saved.spec().sealedValues());
        VolumeAdoption adoption = new VolumeAdoption(entities, change.cluster());
        Optional<VolumeState> existing = entities.living(
                        WorkflowIds.volume(change.cluster(), saved.id()), VolumeState.class)
                .map(StoredEntity::state)
                .filter(volume -> volume.phase() != Phase.DELETED);
        if (existing.isPresent()) {
            return kept(
                    BackupRecordJson.VOLUME,
                    saved.id(),
                    existing.get().phase() == Phase.READY
                            ? differences(saved, new NodeInputs(existing.get()).saved())
                            : "It is " + Kebab.of(existing.get().phase()) + ".");
        }
        Optional<StoredEntity<VolumeState>> holder =
                adoption.holderOf(saved.spec().plugin(), saved.externalId());
        if (holder.isPresent()) {
            return kept(
                    BackupRecordJson.VOLUME,
                    saved.id(),
                    "Its disk " + saved.externalId() + " is now volume "
                            + holder.get().state().id() + ".");
        }
        return added(
                BackupRecordJson.VOLUME,
                saved.id(),
                () -> adoption.adopt(
                        saved.id(),
                        new AdoptRequest(
                                change.cluster(),
                                saved,
                                null,
                                adoption.context(saved.spec().plugin()),
                                stampNow(change))));
    }

    private Plan snapshot(ChangeContext change, SavedSnapshot saved) {
        requireKeys("snapshot " + saved.name(), saved.credentials().inline().values());
        String workflowId = WorkflowIds.snapshot(change.cluster(), saved.name());
        Optional<SnapshotState> existing = entities.living(workflowId, SnapshotState.class)
                .map(StoredEntity::state)
                .filter(snapshot -> !snapshot.ended());
        if (existing.isPresent()) {
            boolean same = existing.get()
                    .saved()
                    .filter(present -> present.externalId().equals(saved.externalId()))
                    .isPresent();
            return kept(
                    BackupRecordJson.SNAPSHOT,
                    saved.name(),
                    same ? null : "That name is now another snapshot's, or it is being deleted.");
        }
        return added(BackupRecordJson.SNAPSHOT, saved.name(), () -> {
            ClusterContext context = new VolumeAdoption(entities, change.cluster()).context(saved.plugin());
            entities.start(
                    SnapshotWorkflow.TYPE,
                    workflowId,
                    SnapshotState.askedFor(SnapshotRequest.toRestore(change.cluster(), saved, context, change.stamp())),
                    saved.plugin());
            if (entities.living(workflowId, SnapshotState.class)
                    .filter(found -> !found.state().ended())
                    .isEmpty()) {
                throw ProblemCode.STALE_REQUEST.refusal(
                        "Snapshot %s was deleted a moment ago. Repeat the restore in a minute.", saved.name());
            }
        });
    }

    /** Names the fields, and no value: some are secrets. */
    private static @Nullable String differences(SavedVolume saved, SavedVolume present) {
        Map<String, Function<SavedVolume, Object>> fields = new LinkedHashMap<>();
        fields.put("uid", SavedVolume::uid);
        fields.put("plugin", volume -> volume.spec().plugin());
        fields.put("externalId", SavedVolume::externalId);
        fields.put("capacityBytes", SavedVolume::capacityBytes);
        fields.put("mutableParameters", volume -> volume.spec().mutableParameters());
        fields.put("mount options", volume -> volume.spec().mount());
        fields.put("secrets", volume -> volume.spec().credentials());
        fields.put("ownership", volume -> Optional.ofNullable(volume.spec().ownership()));
        fields.put("labels", volume -> volume.spec().labels());
        fields.put("autoGrow", volume -> Optional.ofNullable(volume.spec().autoGrow()));
        fields.put("protected", SavedVolume::isProtected);
        fields.values().removeIf(field -> field.apply(saved).equals(field.apply(present)));
        return fields.isEmpty() ? null : "It has other values of: " + String.join(", ", fields.keySet()) + ".";
    }

    private void requireKeys(String subject, Collection<Sealed> secrets) {
        try {
            secrets.forEach(keys::open);
        } catch (Refusal unreadable) {
            throw ProblemCode.NO_SECRET_KEY.refusal(
                    "The API cannot open the secrets of %s. Add the key that was in use at the backup to its --secret-key-file.",
                    subject);
        }
    }

    private static <T> T read(BackupRecordJson record, Class<T> type) {
        try {
            return Payloads.JSON.convertValue(requireNonNullElse(record.saved(), Map.of()), type);
        } catch (IllegalArgumentException e) {
            throw new InvalidInputException("records has a damaged " + record.kind() + ", "
                    + InvalidInputException.quote(String.valueOf(record.name())) + ". Send it as the backup gave it.");
        }
    }

    private static Plan kept(String kind, Id name, @Nullable String difference) {
        return new Plan(
                new RestoredJson.Outcome(
                        kind,
                        name.value(),
                        difference == null ? RestoredJson.PRESENT : RestoredJson.DIFFERS,
                        difference),
                null);
    }

    private static Plan added(String kind, Id name, Runnable add) {
        return new Plan(new RestoredJson.Outcome(kind, name.value(), RestoredJson.ADDED, null), add);
    }
}
