package berth.api.service;

import berth.api.service.attachment.AttachmentOperations;
import berth.api.service.attachment.OwnerOperations;
import berth.api.service.backup.BackupReader;
import berth.api.service.backup.BackupRestorer;
import berth.api.service.change.ChangeSender;
import berth.api.service.change.WorkflowWaiter;
import berth.api.service.cluster.ClusterOperations;
import berth.api.service.cluster.FreezeOperations;
import berth.api.service.cluster.NodeOperations;
import berth.api.service.cluster.PluginOperations;
import berth.api.service.lookup.EntityLookup;
import berth.api.service.lookup.TraceLinks;
import berth.api.service.schedule.ScheduleOperations;
import berth.api.service.status.ClusterStatus;
import berth.api.service.status.TemporalSurveyor;
import berth.api.service.volume.ClassOperations;
import berth.api.service.volume.RevertOperations;
import berth.api.service.volume.SnapshotOperations;
import berth.api.service.volume.VolumeOperations;
import berth.io.SecretKeys;
import berth.model.problem.Refusal;
import berth.temporal.EntityClient;
import berth.temporal.Namespace;
import berth.temporal.TemporalConnection;
import berth.temporal.Threads;
import java.net.URI;
import java.time.Duration;

/**
 * All that the API does, apart from HTTP. It keeps no state that matters: Temporal is the only store. Reads block;
 * changes hold a thread only until Temporal has them. Either may throw, or complete with, a {@link Refusal}.
 */
public final class Services implements AutoCloseable {
    private static final Duration RECHECK = Duration.ofSeconds(10);

    private final TemporalConnection temporal;

    private final WorkflowWaiter waiter;
    private final Thread preparation;
    private final VolumeOperations volumes;
    private final AttachmentOperations attachments;
    private final SnapshotOperations snapshots;
    private final ClassOperations classes;
    private final RevertOperations reverts;
    private final ScheduleOperations schedules;
    private final ClusterStatus status;
    private final NodeOperations nodes;
    private final PluginOperations plugins;
    private final OwnerOperations owners;
    private final ClusterOperations clusters;
    private final FreezeOperations freezes;
    private final BackupReader backups;
    private final BackupRestorer restores;
    private final TraceLinks traces;
    private volatile boolean prepared;
    private volatile Duration retention = Duration.ZERO;

    private Services(TemporalConnection temporal, SecretKeys keys, URI temporalUi) {
        this.temporal = temporal;
        EntityClient entities = temporal.entities();
        EntityLookup lookup = new EntityLookup(entities);
        ChangeSender sender = new ChangeSender(entities);
        waiter = new WorkflowWaiter(entities);
        volumes = new VolumeOperations(entities, lookup, sender, waiter, keys);
        owners = new OwnerOperations(entities, lookup, sender, waiter);
        attachments = new AttachmentOperations(entities, lookup, sender, waiter, owners);
        snapshots = new SnapshotOperations(entities, lookup, sender, waiter);
        nodes = new NodeOperations(entities, lookup, sender, waiter);
        plugins = new PluginOperations(entities, lookup, sender, waiter);
        classes = new ClassOperations(entities, lookup, sender, keys);
        reverts = new RevertOperations(entities, lookup, sender, waiter);
        schedules = new ScheduleOperations(entities, lookup, sender, waiter);
        status = new ClusterStatus(new TemporalSurveyor(entities, lookup, schedules));
        clusters = new ClusterOperations(entities, lookup, sender, keys);
        freezes = new FreezeOperations(entities, lookup, sender);
        backups = new BackupReader(entities, lookup);
        restores = new BackupRestorer(entities, lookup, sender, keys, plugins, classes, schedules);
        traces = new TraceLinks(temporalUi, temporal.settings().namespace(), () -> retention);
        preparation = Threads.start("prepare-namespace", this::keepPrepared);
    }

    /** Returns at once, whether or not Temporal is up. Closing leaves the connection open. */
    public static Services start(TemporalConnection temporal, SecretKeys keys, URI temporalUi) {
        return new Services(temporal, keys, temporalUi);
    }

    public boolean isTemporalUsable() {
        return prepared && Namespace.answers(temporal);
    }

    public VolumeOperations volumes() {
        return volumes;
    }

    public AttachmentOperations attachments() {
        return attachments;
    }

    public SnapshotOperations snapshots() {
        return snapshots;
    }

    public RevertOperations reverts() {
        return reverts;
    }

    public ScheduleOperations schedules() {
        return schedules;
    }

    public ClusterStatus status() {
        return status;
    }

    public ClassOperations classes() {
        return classes;
    }

    public NodeOperations nodes() {
        return nodes;
    }

    public PluginOperations plugins() {
        return plugins;
    }

    public OwnerOperations owners() {
        return owners;
    }

    public ClusterOperations clusters() {
        return clusters;
    }

    public FreezeOperations freezes() {
        return freezes;
    }

    public BackupReader backups() {
        return backups;
    }

    public BackupRestorer restores() {
        return restores;
    }

    public TraceLinks traces() {
        return traces;
    }

    /** Answers every waiting request with the state that it last saw. */
    @Override
    public void close() {
        preparation.interrupt();
        waiter.close();
    }

    /** Temporal may come back empty while this process runs. */
    private void keepPrepared() {
        do {
            prepared = Namespace.awaitUsable(temporal);
            retention = Namespace.retention(temporal);
        } while (Threads.pause(RECHECK));
    }
}
