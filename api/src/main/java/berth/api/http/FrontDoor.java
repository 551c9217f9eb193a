package berth.api.http;

import berth.api.access.Gatekeeper;
import berth.api.json.ProblemException;
import berth.api.route.Exchange;
import berth.api.route.Route;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.http.PreEncodedHttpField;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Every request's way in. It takes up room only once its sender is known, and a thread only once it is all here. */
final class FrontDoor extends Handler.Wrapper {
    private static final HttpFields SAFETY_HEADERS = HttpFields.from(
            new PreEncodedHttpField("Cache-Control", "no-store"),
            new PreEncodedHttpField("X-Content-Type-Options", "nosniff"));

    private final Gatekeeper gatekeeper;
    private final Pattern openPaths;
    private final OpenRequests changes;
    private final OpenRequests reads;
    private final RequestRecords records;
    private final Duration idleTimeout;

    FrontDoor(Handler next, List<Route> routes, Gatekeeper gatekeeper, Limits limits, MeterRegistry metrics) {
        super(next);
        this.gatekeeper = gatekeeper;
        openPaths = Pattern.compile(routes.stream()
                .filter(route -> route.needs() == null)
                .map(route -> Pattern.quote(route.path()).replaceAll("\\{\\w+}", "\\\\E[^/]+\\\\Q"))
                .collect(Collectors.joining("|")));
        changes = new OpenRequests("change", limits.openChanges(), metrics);
        reads = new OpenRequests("read", limits.openReads(), metrics);
        records = new RequestRecords(metrics);
        idleTimeout = limits.idleTimeout();
    }

    static boolean isRead(Request request) {
        return HttpMethod.GET.is(request.getMethod()) || HttpMethod.HEAD.is(request.getMethod());
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The callbacks answer a failure.
    public boolean handle(Request request, Response response, Callback callback) {
        Exchange exchange = new Exchange();
        request.setAttribute(Exchange.ATTRIBUTE, exchange);
        response.getHeaders().add(SAFETY_HEADERS);
        records.keepAtEnd(request, response, exchange);
        // Unless a read or a write is stalled, the silence is ours and not the client's: a change may wait for minutes.
        request.addIdleTimeoutListener(timeout -> false);
        try {
            admit(request, exchange);
        } catch (ProblemException e) {
            Upload.discard(request, idleTimeout)
                    .whenComplete((body, failure) -> JettyProblems.send(e.problem(), request, response, callback));
            return true;
        }
        Upload.receive(request, idleTimeout).whenComplete((body, failure) -> {
            if (failure instanceof ProblemException e) {
                JettyProblems.send(e.problem(), request, response, callback);
            } else {
                exchange.received(body);
                passOn(request, response, callback);
            }
        });
        return true;
    }

    /** Refuses new requests, and gives those that are open some time to finish. */
    void drain(Duration patience) throws InterruptedException {
        changes.close();
        reads.close();
        long start = System.nanoTime();
        changes.awaitNone(patience);
        reads.awaitNone(patience.minusNanos(System.nanoTime() - start));
    }

    private void admit(Request request, Exchange exchange) {
        gatekeeper.checkSender(request.getHeaders());
        if (!openPaths.matcher(String.valueOf(request.getHttpURI().getPath())).matches()) {
            exchange.identified(gatekeeper.identify(request.getHeaders()));
        }
        OpenRequests kind = isRead(request) ? reads : changes;
        kind.enter();
        Request.addCompletionListener(request, failure -> kind.leave());
    }

    private void passOn(Request request, Response response, Callback callback) {
        try {
            if (!super.handle(new PlainRequest(request), response, callback)) {
                Response.writeError(request, response, callback, 404);
            }
        } catch (Throwable e) {
            // Inside a future's callback, so nothing above would end the request.
            callback.failed(e);
        }
    }
}
