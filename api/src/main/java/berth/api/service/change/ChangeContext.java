package berth.api.service.change;

import berth.model.id.ClusterId;
import berth.workflows.message.Stamp;
import java.time.Duration;
import java.time.Instant;

/** What every changing request has: its cluster, who asks, and how long to wait for the work to finish. */
public record ChangeContext(ClusterId cluster, String by, Duration maxWait) {
    public Stamp stamp() {
        return new Stamp(by, Instant.now());
    }
}
