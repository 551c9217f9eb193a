package berth.api.server;

import berth.api.auth.Caller;
import berth.api.auth.RequestAuthenticator;
import berth.api.auth.Role;
import berth.api.jersey.RequestState;
import berth.api.jersey.ResourceRoute;
import berth.api.problem.ProblemException;
import berth.model.rest.cluster.BackupRecordJson;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.glassfish.jersey.uri.UriTemplate;
import org.jspecify.annotations.Nullable;

/**
 * Authenticates a request, counts it against its limit and receives its body, in that order. An unknown sender thus
 * takes no place among the open requests, and a slow upload holds no thread.
 */
final class AdmissionHandler extends Handler.Wrapper {
    private static final Pattern IN_CLUSTER = Pattern.compile("/v1/clusters/([^/]+)(/owners/.*|/nodes/.*)?(?:/.*)?");

    private final UploadBudget budget = new UploadBudget();
    private final RequestAuthenticator authenticator;
    private final Pattern openPaths;
    private final OpenRequestLimit changes;
    private final OpenRequestLimit reads;
    private final Duration idleTimeout;

    AdmissionHandler(
            List<ResourceRoute> routes,
            RequestAuthenticator authenticator,
            ServerLimits limits,
            MeterRegistry metrics) {
        this.authenticator = authenticator;
        openPaths = Pattern.compile(routes.stream()
                .filter(route -> route.role() == null)
                .map(route -> new UriTemplate(route.path()).getPattern().getRegex())
                .collect(Collectors.joining("|")));
        changes = new OpenRequestLimit("change", limits.openChanges(), metrics);
        reads = new OpenRequestLimit("read", limits.openReads(), metrics);
        idleTimeout = limits.idleTimeout();
    }

    static boolean isRead(Request request) {
        return HttpMethod.GET.is(request.getMethod()) || HttpMethod.HEAD.is(request.getMethod());
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The callbacks answer a failure.
    public boolean handle(Request request, Response response, Callback callback) {
        RequestState state = (RequestState) request.getAttribute(RequestState.ATTRIBUTE);
        // A change may wait for minutes, so only a stalled read or write may time out.
        request.addIdleTimeoutListener(timeout -> false);
        try {
            admit(request, state);
        } catch (ProblemException refusal) {
            Upload.discard(request, idleTimeout)
                    .whenComplete((body, failure) -> ProblemErrorHandler.send(refusal, request, response, callback));
            return true;
        }
        Upload.receive(request, mostBytes(request, state.caller()), budget.openFor(request), idleTimeout)
                .whenComplete((body, failure) -> {
                    if (failure instanceof ProblemException refusal) {
                        ProblemErrorHandler.send(refusal, request, response, callback);
                    } else {
                        state.received(body, () -> isConnected(request, response));
                        passOn(request, response, callback);
                    }
                });
        return true;
    }

    /** A volume's record in a backup is larger than the body that made it. */
    private static int mostBytes(Request request, @Nullable Caller caller) {
        boolean restores = caller != null
                && caller.role() == Role.ADMIN
                && HttpMethod.POST.is(request.getMethod())
                && String.valueOf(request.getHttpURI().getPath()).endsWith("/restore");
        return restores ? BackupRecordJson.MOST_BYTES : ServerLimits.BODY_BYTES;
    }

    private void admit(Request request, RequestState state) {
        authenticator.checkSender(request.getHeaders());
        if (!openPaths.matcher(String.valueOf(request.getHttpURI().getPath())).matches()) {
            state.identified(authenticator
                    .authenticate(request.getHeaders())
                    .orElseThrow(() -> new ProblemException(
                            401,
                            "unauthenticated",
                            "This token is unknown or revoked. Ask for one made with `berth token create`.")));
        }
        OpenRequestLimit limit = isRead(request) ? reads : changes;
        String group = groupOf(request);
        limit.enter(group);
        Request.addCompletionListener(request, failure -> limit.leave(group));
    }

    /** Each cluster has a share, and another for the renewals, detaches and fences that must not wait for attaches. */
    private static String groupOf(Request request) {
        Matcher path = IN_CLUSTER.matcher(String.valueOf(request.getHttpURI().getDecodedPath()));
        if (!path.matches()) {
            return "";
        }
        boolean urgent = !isRead(request) && (path.group(2) != null || HttpMethod.DELETE.is(request.getMethod()));
        return path.group(1) + (urgent ? "/urgent" : "");
    }

    /** Jetty does not read a connection while it handles a request, so only a read can show that the client has gone. */
    private static boolean isConnected(Request request, Response response) {
        try {
            int read = request.getConnectionMetaData()
                    .getConnection()
                    .getEndPoint()
                    .fill(BufferUtil.allocate(1));
            if (read > 0) {
                // That was the first byte of a pipelined request, which its client must now send again.
                response.getHeaders().put(HttpFields.CONNECTION_CLOSE);
            }
            return read >= 0;
        } catch (IOException reset) {
            return false;
        }
    }

    private void passOn(Request request, Response response, Callback callback) {
        try {
            if (!super.handle(new NormalizedRequest(request), response, callback)) {
                Response.writeError(request, response, callback, 404);
            }
        } catch (Throwable e) {
            // This runs in a future's callback, so no caller would end the request.
            callback.failed(e);
        }
    }
}
