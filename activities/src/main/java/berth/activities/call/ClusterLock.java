package berth.activities.call;

import berth.workflows.step.SendWindow;
import java.util.Optional;

/** Lets one call at a time reach a controller from all of a cluster's workers. */
public interface ClusterLock {
    /** Returns the way to release it. Empty if it could not be had before the window closed. */
    Optional<Runnable> acquire(SendWindow window);
}
