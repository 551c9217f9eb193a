package berth.workflows.info;

import berth.model.csi.CsiRpc;
import berth.model.spec.PluginSettings;
import berth.workflows.step.CallPolicy;
import berth.workflows.step.SendWindow;
import berth.workflows.step.StepKind;
import java.time.Duration;
import java.time.Instant;

/** What a volume or snapshot needs to know of its cluster. Requests carry it, so that no step has to ask. */
public record ClusterContext(ClusterSettings settings, ControllerInfo controller) {
    /** Older than any other. */
    public static final ClusterContext UNKNOWN = new ClusterContext(ClusterSettings.DEFAULTS, ControllerInfo.UNKNOWN);

    /** The newer of each part. */
    public ClusterContext merge(ClusterContext other) {
        return new ClusterContext(
                other.settings.since().isAfter(settings.since()) ? other.settings : settings,
                other.controller.isNewerThan(controller) ? other.controller : controller);
    }

    public ClusterContext with(ControllerInfo latest) {
        return merge(new ClusterContext(settings, latest));
    }

    public PluginSettings plugin() {
        return controller.settingsOrDefaults();
    }

    public Duration timeoutOf(CsiRpc rpc) {
        return plugin().timeoutOf(rpc, settings.rpcTimeout());
    }

    public SendWindow windowAt(Instant now, StepKind kind) {
        if (controller.settings() == null || kind.rpcs().isEmpty()) {
            return SendWindow.opening(now, settings.rpcTimeout());
        }
        return SendWindow.opening(
                now,
                new CallPolicy(
                        kind.rpcs().stream().map(this::timeoutOf).toList(),
                        plugin().serial() && kind.side() == StepKind.Side.CONTROLLER,
                        plugin().checkAnswers()));
    }
}
