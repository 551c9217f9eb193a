package berth.api.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.util.Arrays;

/** One connection that sends exactly what it is told to, which no ordinary client will. */
public final class RawConnection implements AutoCloseable {
    private static final int PATIENCE_MILLIS = 60_000;

    private final Socket socket;

    public RawConnection(URI server) {
        try {
            socket = new Socket(server.getHost(), server.getPort());
            socket.setSoTimeout(PATIENCE_MILLIS);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Asks, for example, {@code "GET /healthz"} on a connection of its own. */
    public static HttpReply ask(URI server, String request, String body, String... headers) {
        try (RawConnection connection = new RawConnection(server)) {
            return connection.request(request, body, headers).reply();
        }
    }

    public RawConnection request(String request, String body, String... headers) {
        StringBuilder text = new StringBuilder(request).append(" HTTP/1.1\r\n");
        if (Arrays.stream(headers).noneMatch(header -> header.startsWith("Host:"))) {
            text.append("Host: localhost\r\n");
        }
        Arrays.stream(headers).forEach(header -> text.append(header).append("\r\n"));
        return write(text + "Content-Length: " + body.getBytes(UTF_8).length + "\r\n\r\n" + body);
    }

    public RawConnection write(String text) {
        try {
            socket.getOutputStream().write(text.getBytes(UTF_8));
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public HttpReply reply() {
        try {
            return HttpReply.read(socket.getInputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Hangs up so that the server's next write fails. */
    public void reset() {
        try (Socket closing = socket) {
            closing.setSoLinger(true, 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
