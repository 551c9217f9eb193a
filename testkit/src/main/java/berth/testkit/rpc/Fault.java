package berth.testkit.rpc;

import io.grpc.Status;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.awaitility.Awaitility;

/**
 * Applies a {@link FaultEffect} to the calls that match, until it is lifted. The oldest fault that matches a call wins.
 *
 * <pre>{@code Fault stuck = driver.on(Rpc.NODE_UNSTAGE).of("db").fail(Status.Code.INTERNAL);}</pre>
 */
public final class Fault {
    private static final Duration HOLD_POLL = Duration.ofMillis(20);

    private final List<Fault> armed;
    private final AtomicInteger hits = new AtomicInteger();
    private Predicate<ReceivedCall> matches;
    private int limit = Integer.MAX_VALUE;
    private FaultEffect effect = FaultEffect.none();
    private volatile boolean lifted;

    public Fault(List<Fault> armed, Predicate<ReceivedCall> matches) {
        this.armed = armed;
        this.matches = matches;
    }

    /** Only calls about the disk or snapshot with this label. */
    public Fault of(String subject) {
        matches = matches.and(call -> call.subject().equals(subject));
        return this;
    }

    public Fault at(String host) {
        matches = matches.and(call -> call.host().equals(host));
        return this;
    }

    public Fault times(int times) {
        limit = times;
        return this;
    }

    public Fault fail(Status.Code code) {
        return inject(FaultEffect.error(code, "injected " + code));
    }

    /** Holds each call until the fault is lifted, and then serves it. A call that is given up has no effect. */
    public Fault hold() {
        return inject((call, work) -> {
            while (!lifted && !call.abandoned()) {
                call.awaitAbandoned(HOLD_POLL);
            }
            FaultEffect.delay(Duration.ZERO).apply(call, work);
        });
    }

    public Fault inject(FaultEffect chosen) {
        effect = chosen;
        armed.add(this);
        return this;
    }

    public void lift() {
        armed.remove(this);
        lifted = true;
    }

    public int hits() {
        return hits.get();
    }

    public void awaitHits(int count) {
        Awaitility.await(count + " calls to meet the fault")
                .dontCatchUncaughtExceptions()
                .pollInterval(HOLD_POLL)
                .atMost(Duration.ofSeconds(90))
                .until(() -> hits() >= count);
    }

    public synchronized boolean claim(ReceivedCall call) {
        if (hits.get() >= limit || !matches.test(call)) {
            return false;
        }
        hits.incrementAndGet();
        return true;
    }

    public FaultEffect effect() {
        return effect;
    }
}
