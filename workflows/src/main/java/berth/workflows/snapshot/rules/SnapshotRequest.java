package berth.workflows.snapshot.rules;

import berth.model.Ordered;
import berth.model.id.ClusterId;
import berth.model.id.ExternalVolumeId;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.id.SnapshotName;
import berth.model.id.VolumeId;
import berth.model.secret.Credentials;
import berth.workflows.info.ClusterContext;
import berth.workflows.message.Stamp;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A PUT of a snapshot, with all that it needs of its volume, which it outlives. {@code home} is a node-local volume's node. */
public record SnapshotRequest(
        ClusterId cluster,
        SnapshotName name,
        String uid,
        VolumeId volume,
        PluginName plugin,
        ExternalVolumeId source,
        @Nullable NodeId home,
        Map<String, String> parameters,
        Credentials credentials,
        @JsonProperty("surroundings") ClusterContext context,
        Stamp stamp) {
    public SnapshotRequest {
        parameters = Ordered.copy(parameters);
    }
}
