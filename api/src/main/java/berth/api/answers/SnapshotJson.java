package berth.api.answers;

import berth.model.id.ExternalSnapshotId;
import berth.model.id.PluginName;
import berth.model.id.SnapshotName;
import berth.model.id.VolumeId;
import berth.workflows.entity.Phase;
import berth.workflows.progress.Progress;
import berth.workflows.progress.WaitingFor;
import berth.workflows.snapshot.rules.SnapshotView;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A snapshot as the API answers it. */
public record SnapshotJson(
        SnapshotName name,
        VolumeId volume,
        PluginName plugin,
        @Nullable ExternalSnapshotId externalId,
        Phase state,
        @Nullable Long sizeBytes,
        @Nullable Instant createdAt,
        @Nullable String step,
        @Nullable Integer attempts,
        @Nullable WaitingFor waitingFor,
        @Nullable String reason,
        @Nullable CallErrorJson lastError,
        @Nullable Instant nextRetryAt,
        String traceUrl) {

    public static SnapshotJson of(SnapshotView snapshot, String traceUrl) {
        Progress progress = snapshot.progress();
        return new SnapshotJson(
                snapshot.name(),
                snapshot.volume(),
                snapshot.plugin(),
                snapshot.externalId(),
                snapshot.state(),
                Absent.ifZero(snapshot.sizeBytes()),
                snapshot.createdAt(),
                progress.step(),
                progress.step() == null ? null : progress.attempts(),
                progress.waitingFor(),
                progress.reason(),
                CallErrorJson.of(progress.lastError()),
                progress.nextRetryAt(),
                traceUrl);
    }
}
