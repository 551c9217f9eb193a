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

/** A snapshot that is ready, as a backup has it. Its secrets are sealed. */
public record SavedSnapshot(
        SnapshotName name,
        String uid,
        VolumeId volume,
        PluginName plugin,
        ExternalVolumeId source,
        @Nullable NodeId home,
        Map<String, String> parameters,
        Credentials credentials,
        ExternalSnapshotId externalId,
        long sizeBytes,
        Instant createdAt,
        boolean inGroup) {
    public SavedSnapshot {
        // A backup is input from outside.
        Stream.of(name, uid, volume, plugin, source, credentials, externalId, createdAt)
                .forEach(Objects::requireNonNull);
        parameters = Ordered.copy(parameters);
    }
}
