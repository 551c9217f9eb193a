package berth.api.server;

import berth.api.auth.Caller;
import berth.api.jersey.RequestState;
import berth.model.text.Names;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.PreEncodedHttpField;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** The outermost handler. It times every request, and writes an audit line for each change, 401 and 403. */
final class RequestRecorder extends Handler.Wrapper {
    private static final Logger AUDIT = LoggerFactory.getLogger("berth.audit");
    private static final HttpFields SAFETY_HEADERS = HttpFields.from(
            new PreEncodedHttpField("Cache-Control", "no-store"),
            new PreEncodedHttpField("X-Content-Type-Options", "nosniff"));
    private static final List<String> LOG_KEYS = List.of("cluster", "volume", "node");
    private static final List<String> VERBS = List.of("GET", "HEAD", "PUT", "POST", "DELETE");
    private static final Duration[] BUCKETS = LongStream.of(5, 25, 100, 250, 1_000, 5_000, 30_000, 120_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    /** None of these is the caller's to choose, so the number of series is bounded. */
    private record Series(String method, String route, int status) {}

    private final MeterRegistry metrics;
    private final Map<Series, Timer> timers = new ConcurrentHashMap<>();

    RequestRecorder(MeterRegistry metrics) {
        this.metrics = metrics;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
        RequestState state = new RequestState();
        request.setAttribute(RequestState.ATTRIBUTE, state);
        response.getHeaders().add(SAFETY_HEADERS);
        recordAtEnd(request, response, state);
        return super.handle(request, response, callback);
    }

    private void recordAtEnd(Request request, Response response, RequestState state) {
        // Read now: a connection that has closed no longer knows its peer.
        String peer = Request.getRemoteAddr(request);
        Request.addCompletionListener(request, failure -> {
            Duration took = Duration.ofNanos(System.nanoTime() - request.getBeginNanoTime());
            int status = response.getStatus();
            RequestState.Match match = state.match();
            Series series = new Series(
                    VERBS.contains(request.getMethod()) ? request.getMethod() : "other",
                    match == null ? "none" : match.route().path(),
                    status);
            timers.computeIfAbsent(series, this::newTimer).record(took);
            if (!AdmissionHandler.isRead(request) || status == 401 || status == 403) {
                audit(request, state, peer, status, took);
            }
        });
    }

    private Timer newTimer(Series series) {
        return Timer.builder("berth.http.requests")
                .description("Time to answer a request, its ?wait= included")
                .tags("method", series.method(), "route", series.route(), "status", Integer.toString(series.status()))
                .serviceLevelObjectives(BUCKETS)
                .register(metrics);
    }

    private static void audit(Request request, RequestState state, String peer, int status, Duration took) {
        Caller caller = state.caller();
        RequestState.Match match = state.match();
        String query = match == null || match.query().isEmpty() ? "" : "?" + match.query();
        Map<String, String> names = match == null ? Map.of() : match.names();
        try {
            for (String key : LOG_KEYS) {
                if (Names.isValid(names.getOrDefault(key, ""))) {
                    MDC.put(key, names.get(key));
                }
            }
            AUDIT.info(
                    "caller={} role={} from={} method={} path={} status={} code={} ms={}",
                    caller == null ? "-" : caller.name(),
                    caller == null ? "-" : caller.role(),
                    peer,
                    request.getMethod(),
                    NormalizedRequest.escape(request.getHttpURI().getPath()) + query,
                    status,
                    state.problemCode() == null ? "-" : state.problemCode(),
                    took.toMillis());
        } finally {
            LOG_KEYS.forEach(MDC::remove);
        }
    }
}
