package berth.client.docker;

import java.io.IOException;
import java.util.concurrent.CompletionException;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.BufferUtil;

/** Tells a call that waits whether the engine has hung up, which Jetty would notice only when it writes the answer. */
final class EngineConnection {
    private final Request request;
    private final Response response;
    private boolean inputEnded;

    EngineConnection(Request request, Response response) {
        this.request = request;
        this.response = response;
    }

    /** Call it once the body has been read. */
    boolean isClosed() {
        EndPoint socket = request.getConnectionMetaData().getConnection().getEndPoint();
        try {
            if (!inputEnded && socket.fill(BufferUtil.allocate(64)) < 0) {
                inputEnded = true;
                // A caller may close only its sending half, and still read. Only a write tells that from a hang-up.
                response.writeInterim(HttpStatus.PROCESSING_102, HttpFields.EMPTY)
                        .join();
            }
            return false;
        } catch (IOException | CompletionException e) {
            return true;
        }
    }
}
