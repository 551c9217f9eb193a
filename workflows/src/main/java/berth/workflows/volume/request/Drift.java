package berth.workflows.volume.request;

import berth.model.Ordered;
import berth.model.id.CsiNodeId;
import berth.workflows.info.NodeInfo;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/**
 * What the storage said of a volume.
 *
 * @param attachedTo the hosts that it lists the volume on
 * @param listedAt when the listing began; whatever berth has done since, the listing may not show
 * @param detachFrom those of berth's nodes that a stray may be detached from
 */
public record Drift(Set<CsiNodeId> attachedTo, Instant listedAt, List<NodeInfo> detachFrom) {
    public Drift {
        attachedTo = Ordered.copy(attachedTo);
    }
}
