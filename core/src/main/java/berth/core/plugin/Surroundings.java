package berth.core.plugin;

import berth.core.ClusterSettings;
import berth.core.step.Window;
import java.time.Instant;

/** What a volume or snapshot needs to know of its cluster. Requests carry it, so that no step has to ask. */
public record Surroundings(ClusterSettings settings, ControllerInfo controller) {
    /** Older than any other. */
    public static final Surroundings UNKNOWN = new Surroundings(ClusterSettings.DEFAULTS, ControllerInfo.UNKNOWN);

    /** The newer of each part. */
    public Surroundings merge(Surroundings other) {
        return new Surroundings(
                other.settings.since().isAfter(settings.since()) ? other.settings : settings,
                other.controller.version() > controller.version() ? other.controller : controller);
    }

    public Surroundings with(ControllerInfo news) {
        return merge(new Surroundings(settings, news));
    }

    public Window windowAt(Instant now) {
        return Window.opening(now, settings.rpcTimeout());
    }
}
