package berth.workflows.ledger;

import berth.model.Ordered;
import berth.model.id.ExternalSnapshotId;
import berth.model.id.ExternalVolumeId;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.id.SnapshotName;
import berth.model.id.VolumeId;
import berth.model.secret.Credentials;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A snapshot that is ready, as a backup has it. Its secrets are sealed. A registered one has no volume. */
public record SavedSnapshot(
        SnapshotName name,
        String uid,
        @Nullable VolumeId volume,
        PluginName plugin,
        @Nullable ExternalVolumeId source,
        @Nullable NodeId home,
        Map<String, String> parameters,
        Credentials credentials,
        ExternalSnapshotId externalId,
        long sizeBytes,
        Instant createdAt,
        boolean inGroup,
        @Nullable Scheduled scheduled) {
    public SavedSnapshot {
        // A backup is input from outside.
        Stream.of(name, uid, plugin, credentials, externalId, createdAt).forEach(Objects::requireNonNull);
        parameters = Ordered.copy(parameters);
    }
}
