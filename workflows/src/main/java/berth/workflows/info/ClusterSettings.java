package berth.workflows.info;

import java.time.Duration;
import java.time.Instant;

/** What the cluster worker that started last was told. */
public record ClusterSettings(Duration rpcTimeout, Instant since, boolean fenceCommand) {
    public static final ClusterSettings DEFAULTS = new ClusterSettings(Duration.ofMinutes(2), Instant.EPOCH, false);
}
