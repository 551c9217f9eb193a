package berth.api.service;

import berth.core.Stamp;
import berth.core.id.ClusterId;
import java.time.Duration;
import java.time.Instant;

/** What every changing request has: its cluster, who asks, and how long to wait for the work to finish. */
public record Change(ClusterId cluster, String by, Duration patience) {
    Stamp stamp() {
        return new Stamp(by, Instant.now());
    }
}
