package berth.api.service.change;

import berth.model.id.ClusterId;
import berth.workflows.message.Stamp;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.function.BooleanSupplier;

/** What every changing request has: its cluster, who asks and when, and how long to wait for the work to finish. */
public final class ChangeContext {
    private static final String THIS_API = UUID.randomUUID().toString().substring(0, 8);

    private final ClusterId cluster;
    private final Duration maxWait;
    private final BooleanSupplier clientWaits;
    private volatile Stamp stamp;

    /** The request keeps the time at which it was read, however often it is sent, and so its place among others. */
    public ChangeContext(ClusterId cluster, String by, Instant readAt, Duration maxWait, BooleanSupplier clientWaits) {
        this.cluster = cluster;
        this.maxWait = maxWait;
        this.clientWaits = clientWaits;
        this.stamp = new Stamp(by, readAt, THIS_API, false);
    }

    public ClusterId cluster() {
        return cluster;
    }

    public Duration maxWait() {
        return maxWait;
    }

    public Stamp stamp() {
        return stamp;
    }

    /** For a Signal, which no workflow can hand back as stale. It says at once whether its client still waits. */
    public Stamp stampOfSignal() {
        return new Stamp(stamp.by(), stamp.sentAt(), stamp.api(), clientWaits.getAsBoolean());
    }

    /** False once its client has hung up, and so may have sent a later request. */
    boolean prepareResend() {
        boolean waits = clientWaits.getAsBoolean();
        stamp = new Stamp(stamp.by(), stamp.sentAt(), stamp.api(), waits);
        return waits;
    }
}
