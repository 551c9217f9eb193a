package berth.api.route;

import berth.api.access.Caller;
import jakarta.ws.rs.container.ContainerRequestContext;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What is learnt of a request on its way in, first by Jetty and then by Jersey, for the record made at its end. */
public final class Exchange {
    public static final String ATTRIBUTE = Exchange.class.getName();

    private static final byte[] NO_BODY = {};

    /**
     * The route that a request turned out to be for.
     *
     * @param names the path's parameters
     * @param query only the parameters that the route takes: any other might be a misplaced secret
     */
    public record Match(Route route, Map<String, String> names, String query) {}

    private volatile @Nullable Caller caller;
    private volatile @Nullable Match match;
    private volatile @Nullable String problemCode;
    private volatile byte[] body = NO_BODY;

    static Exchange of(ContainerRequestContext request) {
        return (Exchange) Objects.requireNonNull(request.getProperty(ATTRIBUTE));
    }

    public void identified(Caller caller) {
        this.caller = caller;
    }

    public void received(byte[] body) {
        this.body = body;
    }

    public void refused(String problemCode) {
        this.problemCode = problemCode;
    }

    void matched(Match match) {
        this.match = match;
    }

    /** Lets go of the body, which a request that waits for minutes has no more use for. */
    byte[] takeBody() {
        byte[] taken = body;
        body = NO_BODY;
        return taken;
    }

    public @Nullable Caller caller() {
        return caller;
    }

    Caller knownCaller() {
        return Objects.requireNonNull(caller, "only open routes have no caller");
    }

    public @Nullable Match match() {
        return match;
    }

    public @Nullable String problemCode() {
        return problemCode;
    }
}
