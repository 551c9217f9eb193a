package berth.core.snapshot;

import berth.core.Ordered;
import berth.core.Stamp;
import berth.core.id.ClusterId;
import berth.core.id.ExternalVolumeId;
import berth.core.id.PluginName;
import berth.core.id.SnapshotName;
import berth.core.id.VolumeId;
import berth.core.plugin.Surroundings;
import berth.core.secret.Credentials;
import java.util.Map;

/** A PUT of a snapshot, with all that it needs of its volume, which it outlives. */
public record SnapshotRequest(
        ClusterId cluster,
        SnapshotName name,
        String uid,
        VolumeId volume,
        PluginName plugin,
        ExternalVolumeId source,
        Map<String, String> parameters,
        Credentials credentials,
        Surroundings surroundings,
        Stamp stamp) {
    public SnapshotRequest {
        parameters = Ordered.copy(parameters);
    }
}
