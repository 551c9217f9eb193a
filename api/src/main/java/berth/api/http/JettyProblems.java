package berth.api.http;

import berth.api.json.Json;
import berth.api.json.Problem;
import berth.api.route.Exchange;
import berth.model.text.InvalidInputException;
import java.nio.ByteBuffer;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;

/** Answers with a problem document where Jetty would send a page, as for a request that is not HTTP. */
final class JettyProblems implements Request.Handler {
    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        int status = response.getStatus();
        String cause = InvalidInputException.quote(String.valueOf(request.getAttribute(ErrorHandler.ERROR_MESSAGE)));
        Problem problem = switch (status) {
            case 404 -> Problem.noSuchRoute();
            case 414, 431 -> Problem.of(status, "too-large", "The URI and headers are larger than 8 KiB. Send less.");
            case 500 -> Problem.internal();
            case 503 -> Problem.stopping();
            default ->
                Problem.of(
                        status < 500 ? status : 400,
                        "malformed",
                        "The request's URI or headers cannot be read: " + cause + ". Send HTTP/1.1, and"
                                + " keep slashes and percent signs out of names.");
        };
        // Where Jetty could not read the request's first line, it would hang up unannounced, on the next request.
        response.getHeaders().put(HttpFields.CONNECTION_CLOSE);
        send(problem, request, response, callback);
        return true;
    }

    static void send(Problem problem, Request request, Response response, Callback callback) {
        if (request.getAttribute(Exchange.ATTRIBUTE) instanceof Exchange exchange) {
            exchange.refused(problem.code());
        }
        if (!request.consumeAvailable()) {
            response.getHeaders().put(HttpFields.CONNECTION_CLOSE);
        }
        response.setStatus(problem.status());
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, Problem.MEDIA_TYPE);
        problem.headers().forEach(response.getHeaders()::put);
        response.write(true, ByteBuffer.wrap(Json.write(problem)), callback);
    }
}
