package berth.api.service.change;

import berth.model.id.ClusterId;
import berth.workflows.message.Stamp;
import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.function.BooleanSupplier;

/** What every changing request has: its cluster, who asks and when, and how long to wait for the work to finish. */
public final class ChangeContext {
    private static final String THIS_API = UUID.randomUUID().toString().substring(0, 8);

    private final ClusterId cluster;
    private final Instant readAt;
    private final Duration maxWait;
    private final BooleanSupplier clientWaits;
    private volatile Stamp stamp;

    /** The request keeps the time at which it was read, however often it is sent, and so its place among others. */
    public ChangeContext(ClusterId cluster, String by, Instant readAt, Duration maxWait, BooleanSupplier clientWaits) {
        this.cluster = cluster;
        this.readAt = readAt;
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

    public Duration waitLeft() {
        return Comparators.max(Duration.ZERO, Duration.between(Instant.now(), readAt.plus(maxWait)));
    }

    public Stamp stamp() {
        return stamp;
    }

    /** For a Signal, which no workflow can hand back as stale. It says at once whether its client still waits. */
    public Stamp stampOfSignal() {
        return new Stamp(stamp.by(), stamp.sentAt(), stamp.api(), clientWaits.getAsBoolean());
    }

    /** After a wait in the queue. A client that is still there has given it up for no other, so it counts as new. */
    void takeUp(Instant now) {
        if (clientWaits.getAsBoolean()) {
            stamp = new Stamp(stamp.by(), now, stamp.api(), false);
        }
    }

    /** False once it has expired, or its client has hung up and so may have sent a later request. */
    boolean prepareResend() {
        boolean waits = clientWaits.getAsBoolean();
        stamp = new Stamp(stamp.by(), stamp.sentAt(), stamp.api(), waits);
        return waits && stamp.sentAt().plus(Stamp.LIFETIME).isAfter(Instant.now());
    }
}
