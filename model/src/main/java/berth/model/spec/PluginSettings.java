package berth.model.spec;

import berth.model.Ordered;
import berth.model.csi.CsiRpc;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How berth treats one plugin. Whatever differs between drivers is said here, and never by a driver's name.
 *
 * @param timeouts by the wire name of an RPC, or {@link #OTHER_CALLS}
 * @param validate registered volumes are sent ValidateVolumeCapabilities
 * @param serial the controller gets one call at a time
 * @param checkAnswers an answer that falls short is a refusal, and not just a warning
 * @param detachFences ControllerUnpublishVolume cuts a running host off
 * @param nodeLocal each host's plugin is the controller of that host's volumes
 */
public record PluginSettings(
        Map<String, Duration> timeouts,
        boolean validate,
        boolean serial,
        @Nullable NamePattern volumeName,
        boolean checkAnswers,
        boolean detachFences,
        boolean nodeLocal) {
    public static final String OTHER_CALLS = "default";
    public static final PluginSettings DEFAULTS = new PluginSettings(Map.of(), true, false, null, true, true, false);

    public PluginSettings {
        timeouts = Ordered.copy(timeouts);
    }

    public Duration timeoutOf(CsiRpc rpc, Duration ofCluster) {
        return timeouts.getOrDefault(rpc.wireName(), timeouts.getOrDefault(OTHER_CALLS, ofCluster));
    }
}
