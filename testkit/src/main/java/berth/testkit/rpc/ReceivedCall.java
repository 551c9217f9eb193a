package berth.testkit.rpc;

import com.google.protobuf.Message;
import io.grpc.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** One call as the driver saw it, from its arrival on. */
public final class ReceivedCall {
    private final Rpc rpc;
    private final String subject;
    private final String host;
    private final Message request;
    private final CallerConnection connection;
    private final Instant arrivedAt = Instant.now();
    private final CompletableFuture<Status.Code> outcome = new CompletableFuture<>();
    private final CountDownLatch abandoned = new CountDownLatch(1);
    private volatile Instant endedAt = Instant.MAX;

    public ReceivedCall(Rpc rpc, String subject, String host, Message request, CallerConnection connection) {
        this.rpc = rpc;
        this.subject = subject;
        this.host = host;
        this.request = request;
        this.connection = connection;
    }

    public Rpc rpc() {
        return rpc;
    }

    /** The label of the disk or snapshot that the call is about, or empty. */
    public String subject() {
        return subject;
    }

    /** The host that got the call, or that a controller call names, or empty. */
    public String host() {
        return host;
    }

    public <T extends Message> T request(Class<T> type) {
        return type.cast(request);
    }

    public Map<String, String> secrets() {
        return ProtoFields.map(request, "secrets");
    }

    public Instant arrivedAt() {
        return arrivedAt;
    }

    /** Empty while the call runs. */
    public Optional<Status.Code> outcome() {
        return outcome.isDone() ? Optional.of(outcome.join()) : Optional.empty();
    }

    public boolean succeeded() {
        return outcome().equals(Optional.of(Status.Code.OK));
    }

    /** Whether the caller stopped waiting: it cancelled, ran out of time or died. */
    public boolean abandoned() {
        return abandoned.getCount() == 0;
    }

    /** Such as {@code NodeStageVolume n1}. */
    public String step() {
        return host.isEmpty() ? rpc.toString() : rpc + " " + host;
    }

    public boolean repeats(ReceivedCall other) {
        return host.equals(other.host) && request.equals(other.request);
    }

    public CallerConnection connection() {
        return connection;
    }

    boolean sharesConnectionWith(ReceivedCall other) {
        return connection.equals(other.connection);
    }

    public boolean pluginRunning() {
        return connection.pluginRunning();
    }

    public void abandon() {
        abandoned.countDown();
    }

    void end(Status.Code code) {
        endedAt = Instant.now();
        outcome.complete(code);
    }

    /** {@link Instant#MAX} while it runs. */
    public Instant endedAt() {
        return endedAt;
    }

    boolean awaitAbandoned(Duration limit) throws InterruptedException {
        return abandoned.await(limit.toNanos(), TimeUnit.NANOSECONDS);
    }

    public boolean awaitEnd(Duration limit) throws InterruptedException {
        try {
            outcome.get(limit.toNanos(), TimeUnit.NANOSECONDS);
            return true;
        } catch (ExecutionException | TimeoutException e) {
            return false;
        }
    }

    @Override
    public String toString() {
        String result = outcome().map(Enum::name).orElse("running");
        return "%s %s %s %s%s".formatted(arrivedAt, subject, step(), result, abandoned() ? " (abandoned)" : "");
    }
}
