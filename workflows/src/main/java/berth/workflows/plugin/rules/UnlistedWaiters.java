package berth.workflows.plugin.rules;

import berth.workflows.activity.ActivityLink;
import berth.workflows.activity.Step;
import berth.workflows.entity.Chore;
import berth.workflows.info.Announcement;
import berth.workflows.step.StepKind;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Those who wait for a controller and did not fit into its plugin's state. A list of workflows finds them. */
final class UnlistedWaiters {
    private static final ActivityLink<?, Announcement, ?> WAKE =
            ActivityLink.inCluster(StepKind.WAKE_WAITERS, cluster -> cluster::wakeWaiters);

    private final Chore search = new Chore();
    private boolean any;

    /** Returns whether it is the first since the controller last changed. */
    boolean add() {
        boolean first = !any;
        any = true;
        return first;
    }

    void controllerChanged() {
        search.owe(search.owed() || any);
        any = false;
    }

    Optional<Step> begin(PluginState plugin, Instant now) {
        return search.begin(
                now,
                (window, retry) -> WAKE.step(
                        new Announcement(window, plugin.cluster(), plugin.name(), List.of(), plugin.info()),
                        plugin.name(),
                        null,
                        retry));
    }

    Chore search() {
        return search;
    }
}
