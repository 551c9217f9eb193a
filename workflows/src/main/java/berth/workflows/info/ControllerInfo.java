package berth.workflows.info;

import static java.util.Objects.requireNonNullElse;

import berth.model.csi.Feature;
import berth.model.csi.Fingerprint;
import berth.model.id.PluginName;
import berth.model.problem.ProblemCode;
import berth.model.spec.PluginSettings;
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
 * @param settings absent until an operator sets some, and in a copy that 0.1.0 has passed on
 */
public record ControllerInfo(
        long version,
        long renewedAt,
        Mode mode,
        @Nullable Fingerprint fingerprint,
        boolean nodesExpand,
        @Nullable PluginSettings settings) {
    public static final ControllerInfo UNKNOWN = new ControllerInfo(0, 0, Mode.AWAITED, null, false, null);

    public enum Mode {
        /** Not known yet, or advertised and not served. That means wait, never skip. */
        @JsonEnumDefaultValue
        AWAITED,
        /** The driver has none, or is used without it. */
        ABSENT,
        SERVED
    }

    public PluginSettings settingsOrDefaults() {
        return requireNonNullElse(settings, PluginSettings.DEFAULTS);
    }

    public boolean isNewerThan(ControllerInfo other) {
        return version > other.version || (version == other.version && settings != null && other.settings == null);
    }

    public boolean known() {
        return mode != Mode.AWAITED;
    }

    public boolean has(Feature feature) {
        return fingerprint != null && fingerprint.has(feature);
    }

    /** Whether it can take a volume from a host that may still be running. */
    public boolean cutsHostsOff() {
        return has(Feature.PUBLISH_UNPUBLISH_VOLUME)
                && settingsOrDefaults().detachFences()
                && !settingsOrDefaults().nodeLocal();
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

    public Blocker awaited(PluginName plugin) {
        if (settingsOrDefaults().nodeLocal()) {
            return new Blocker(
                    WaitingFor.CONTROLLER,
                    "Plugin %s is node-local, and no node's socket has answered as its controller yet. Give the node workers a socket that serves both the Controller and the Node service."
                            .formatted(plugin));
        }
        return new Blocker(
                WaitingFor.CONTROLLER,
                "No controller of plugin %s has answered yet. Start it, and a cluster worker with --controller %s=ENDPOINT; to do without, start the node workers with --node-only %s."
                        .formatted(plugin, plugin, plugin));
    }
}
