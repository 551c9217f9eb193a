package berth.workflows.info;

import berth.model.csi.Feature;
import berth.model.csi.Segments;
import berth.model.id.CsiNodeId;
import org.jspecify.annotations.Nullable;

/**
 * One plugin on one node.
 *
 * @param nodeOnly it is used without the controller that it advertises
 * @param identity absent until NodeGetInfo is needed and answered
 */
public record NodePlugin(
        PluginHealth health, boolean nodeOnly, @Nullable Identity identity) {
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
