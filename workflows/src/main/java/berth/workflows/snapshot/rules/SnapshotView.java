package berth.workflows.snapshot.rules;

import berth.model.id.ExternalSnapshotId;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.id.ScheduleName;
import berth.model.id.SnapshotName;
import berth.model.id.VolumeId;
import berth.workflows.entity.EarlierExecution;
import berth.workflows.entity.Phase;
import berth.workflows.progress.Progress;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A snapshot as users see it. {@code sizeBytes} is 0 if unknown. */
public record SnapshotView(
        SnapshotName name,
        @Nullable VolumeId volume,
        PluginName plugin,
        @Nullable NodeId home,
        @Nullable ExternalSnapshotId externalId,
        Phase state,
        long sizeBytes,
        @Nullable Instant createdAt,
        Progress progress,
        @Nullable ScheduleName schedule,
        Instant askedAt,
        @Nullable EarlierExecution stepsIn) {}
