package berth.core.node;

import berth.core.csi.Feature;
import berth.core.csi.Segments;
import berth.core.id.CsiNodeId;
import berth.core.plugin.Health;
import org.jspecify.annotations.Nullable;

/**
 * One plugin on one node.
 *
 * @param nodeOnly it is used without the controller that it advertises
 * @param identity absent until NodeGetInfo is needed and answered
 */
public record NodePlugin(
        Health health, boolean nodeOnly, @Nullable Identity identity) {
    /** What NodeGetInfo said. {@code maxVolumes} is 0 for no limit. */
    public record Identity(CsiNodeId csiNodeId, long maxVolumes, Segments topology) {}

    public boolean has(Feature feature) {
        return health.fingerprint() != null && health.fingerprint().has(feature);
    }

    public boolean wantsController() {
        return !nodeOnly && has(Feature.CONTROLLER_SERVICE);
    }

    public long maxVolumes() {
        return identity == null ? 0 : identity.maxVolumes();
    }
}
