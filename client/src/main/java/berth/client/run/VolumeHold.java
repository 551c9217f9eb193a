package berth.client.run;

import java.time.Duration;
import java.util.Optional;

/** What entitles a command to its volumes, and tells when it no longer is. */
interface VolumeHold extends AutoCloseable {
    /** From now on the hold is lost if this volume is. */
    void watch(String volume, String path);

    /** Why the hold is lost, if it is. A loss is final. */
    Optional<String> loss();

    /** Whether it was lost because the API was away, and not by a release or a detach. */
    boolean hasLapsed();

    /** How long from now the command may live at the most, if nothing more is heard from the API. */
    Duration timeLeft();

    @Override
    void close();
}
