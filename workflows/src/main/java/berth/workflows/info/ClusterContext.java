package berth.workflows.info;

import berth.workflows.step.SendWindow;
import java.time.Instant;

/** What a volume or snapshot needs to know of its cluster. Requests carry it, so that no step has to ask. */
public record ClusterContext(ClusterSettings settings, ControllerInfo controller) {
    /** Older than any other. */
    public static final ClusterContext UNKNOWN = new ClusterContext(ClusterSettings.DEFAULTS, ControllerInfo.UNKNOWN);

    /** The newer of each part. */
    public ClusterContext merge(ClusterContext other) {
        return new ClusterContext(
                other.settings.since().isAfter(settings.since()) ? other.settings : settings,
                other.controller.version() > controller.version() ? other.controller : controller);
    }

    public ClusterContext with(ControllerInfo latest) {
        return merge(new ClusterContext(settings, latest));
    }

    public SendWindow windowAt(Instant now) {
        return SendWindow.opening(now, settings.rpcTimeout());
    }
}
