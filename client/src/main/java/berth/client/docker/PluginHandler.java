package berth.client.docker;

import berth.client.docker.VolumeDriverProtocol.Reply;
import berth.client.rest.ClientJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Consumer;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpHeaderValue;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Blocker;
import org.eclipse.jetty.util.Callback;

/** Carries calls between HTTP and the protocol, and undoes a call whose answer did not reach the engine. */
final class PluginHandler extends Handler.Abstract {
    private static final int LARGEST_REQUEST_KIB = 256;

    private final VolumeDriverProtocol protocol;
    private final Consumer<String> log;

    PluginHandler(VolumeDriverProtocol protocol, Consumer<String> log) {
        this.protocol = protocol;
        this.log = log;
    }

    /** Jetty's error handler, for a request that it cannot parse. */
    static boolean refuseMalformed(Request request, Response response, Callback callback) {
        write(
                Reply.error(400, "The request is not HTTP/1.1. This socket speaks Docker's volume plugin protocol."),
                response,
                callback);
        return true;
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws IOException {
        // The connection is idle while a Mount waits, and the call has a deadline of its own.
        request.addIdleTimeoutListener(timeout -> false);
        Reply reply = reply(request, response);
        try (Blocker.Callback written = Blocker.callback()) {
            write(reply, response, written);
            // A write to a unix socket fails at once if its peer has closed.
            written.block();
            callback.succeeded();
        } catch (IOException e) {
            undo(reply);
            callback.failed(e);
        }
        return true;
    }

    private Reply reply(Request request, Response response) throws IOException {
        int limit = LARGEST_REQUEST_KIB << 10;
        byte[] body = request.getLength() > limit
                ? null
                : Content.Source.asInputStream(request).readNBytes(limit + 1);
        if (body == null || body.length > limit) {
            return Reply.error(400, "The request is over " + LARGEST_REQUEST_KIB + " KiB, which is the limit.");
        }
        if (!request.getMethod().equals("POST")) {
            return Reply.error(405, "Docker's volume plugin protocol uses POST alone.");
        }
        EngineConnection engine = new EngineConnection(request, response);
        return protocol.reply(
                request.getHttpURI().getPathQuery(), body, () -> !getServer().isRunning() || engine.isClosed());
    }

    private void undo(Reply reply) {
        try {
            reply.undo().run();
        } catch (UncheckedIOException e) {
            log.accept(String.valueOf(e.getMessage()));
        }
    }

    private static void write(Reply reply, Response response, Callback callback) {
        response.setStatus(reply.status());
        response.getHeaders()
                .put(HttpHeader.CONTENT_TYPE, "application/vnd.docker.plugins.v1+json")
                .put(HttpHeader.CONNECTION, HttpHeaderValue.CLOSE);
        Content.Sink.write(response, true, ClientJson.compact(reply.body()) + "\n", callback);
    }
}
