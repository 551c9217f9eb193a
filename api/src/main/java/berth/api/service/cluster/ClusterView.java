package berth.api.service.cluster;

import berth.model.id.ClusterId;
import berth.model.id.VolumeId;
import berth.workflows.freeze.rules.FreezeState;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A cluster as users see it. {@code conflicts} has the reason for each volume that two hosts hold. */
public record ClusterView(
        ClusterId name,
        @Nullable FreezeState freeze,
        long volumes,
        long snapshots,
        long nodes,
        Map<VolumeId, String> conflicts) {}
