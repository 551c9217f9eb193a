package berth.api.server;

import berth.api.jersey.RequestState;
import berth.api.json.AnswerMapper;
import berth.api.problem.ProblemException;
import berth.model.rest.ProblemJson;
import berth.model.text.InvalidInputException;
import java.nio.ByteBuffer;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;

/** Answers with a problem document where Jetty would send a page, as for a request that is not HTTP. */
final class ProblemErrorHandler implements Request.Handler {
    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        int status = response.getStatus();
        String cause = InvalidInputException.quote(String.valueOf(request.getAttribute(ErrorHandler.ERROR_MESSAGE)));
        ProblemException refusal = switch (status) {
            case 404 -> ProblemException.noSuchRoute();
            case 414, 431 ->
                new ProblemException(status, "too-large", "The URI and headers are larger than 8 KiB. Send less.");
            case 500 -> ProblemException.internal();
            case 503 -> ProblemException.stopping();
            default ->
                new ProblemException(
                        status < 500 ? status : 400,
                        "malformed",
                        "The request's URI or headers cannot be read: " + cause + ". Send HTTP/1.1, and"
                                + " keep slashes and percent signs out of names.");
        };
        // After an unreadable request line Jetty closes the connection. Say so, or the client's next request is lost.
        response.getHeaders().put(HttpFields.CONNECTION_CLOSE);
        send(refusal, request, response, callback);
        return true;
    }

    static void send(ProblemException refusal, Request request, Response response, Callback callback) {
        if (request.getAttribute(RequestState.ATTRIBUTE) instanceof RequestState state) {
            state.refused(refusal.problem().code());
        }
        if (!request.consumeAvailable()) {
            response.getHeaders().put(HttpFields.CONNECTION_CLOSE);
        }
        response.setStatus(refusal.problem().status());
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, ProblemJson.MEDIA_TYPE);
        refusal.headers().forEach(response.getHeaders()::put);
        response.write(true, ByteBuffer.wrap(AnswerMapper.write(refusal.problem())), callback);
    }
}
