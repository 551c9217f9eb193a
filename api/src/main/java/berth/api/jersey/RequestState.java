package berth.api.jersey;

import berth.api.auth.Caller;
import jakarta.ws.rs.container.ContainerRequestContext;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What Jetty's handlers and Jersey's filters learn about one request, for each other and for the audit log. */
public final class RequestState {
    public static final String ATTRIBUTE = RequestState.class.getName();

    private static final byte[] NO_BODY = {};

    /**
     * The route that a request turned out to be for.
     *
     * @param names the path's parameters
     * @param query only the parameters that the route takes: any other might be a misplaced secret
     */
    public record Match(ResourceRoute route, Map<String, String> names, String query) {}

    private volatile @Nullable Caller caller;
    private volatile @Nullable Match match;
    private volatile @Nullable String problemCode;
    private volatile byte[] body = NO_BODY;
    private volatile Instant readAt = Instant.now();
    private volatile BooleanSupplier clientWaits = () -> true;

    public static RequestState of(ContainerRequestContext request) {
        return (RequestState) Objects.requireNonNull(request.getProperty(ATTRIBUTE));
    }

    public void identified(Caller caller) {
        this.caller = caller;
    }

    public void received(byte[] body, BooleanSupplier clientWaits) {
        this.body = body;
        this.clientWaits = clientWaits;
        readAt = Instant.now();
    }

    public Instant readAt() {
        return readAt;
    }

    public BooleanSupplier clientWaits() {
        return clientWaits;
    }

    public void refused(String problemCode) {
        this.problemCode = problemCode;
    }

    void matched(Match match) {
        this.match = match;
    }

    /** Also drops the reference, so that a request that waits for minutes does not keep its body in memory. */
    byte[] takeBody() {
        byte[] taken = body;
        body = NO_BODY;
        return taken;
    }

    public @Nullable Caller caller() {
        return caller;
    }

    public @Nullable Match match() {
        return match;
    }

    public @Nullable String problemCode() {
        return problemCode;
    }
}
