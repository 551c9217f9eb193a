package berth.workflows.info;

import berth.model.csi.Feature;
import berth.model.csi.Fingerprint;
import berth.model.id.PluginName;
import berth.model.problem.ProblemCode;
import berth.workflows.effect.RetryTrigger;
import berth.workflows.progress.Blocker;
import berth.workflows.progress.WaitingFor;
import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import org.jspecify.annotations.Nullable;

/**
 * What volumes know of their plugin's controller.
 *
 * @param version grows with each change, so that a late copy can be told from a newer one
 * @param renewedAt the version at which a controller last started
 * @param fingerprint the controller's, if one serves
 * @param nodesExpand the node side can grow a volume
 */
public record ControllerInfo(
        long version, long renewedAt, Mode mode, @Nullable Fingerprint fingerprint, boolean nodesExpand) {
    public static final ControllerInfo UNKNOWN = new ControllerInfo(0, 0, Mode.AWAITED, null, false);

    public enum Mode {
        /** Not known yet, or advertised and not served. That means wait, never skip. */
        @JsonEnumDefaultValue
        AWAITED,
        /** The driver has none, or is used without it. */
        ABSENT,
        SERVED
    }

    public boolean known() {
        return mode != Mode.AWAITED;
    }

    public boolean has(Feature feature) {
        return fingerprint != null && fingerprint.has(feature);
    }

    public boolean growsOnlyOffline() {
        return has(Feature.OFFLINE) && !has(Feature.ONLINE);
    }

    /** Refuses what the controller is known to lack. */
    public void require(Feature feature, PluginName plugin, String purpose) {
        if (known() && !has(feature)) {
            throw ProblemCode.MISSING_CAPABILITY.refusal(
                    "Plugin %s lacks the capability %s, which it needs to %s.", plugin, feature, purpose);
        }
    }

    public RetryTrigger triggerSince(ControllerInfo before) {
        return renewedAt > before.version ? RetryTrigger.RENEWED : RetryTrigger.RETURNED;
    }

    public static Blocker awaited(PluginName plugin) {
        return new Blocker(
                WaitingFor.CONTROLLER,
                "No controller of plugin %s has answered yet. Start it, and a cluster worker with --controller %s=ENDPOINT; to do without, start the node workers with --node-only %s."
                        .formatted(plugin, plugin, plugin));
    }
}
