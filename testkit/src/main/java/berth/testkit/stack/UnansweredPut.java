package berth.testkit.stack;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;

/** A PUT whose client reads no answer, and hangs up when this is closed. */
public final class UnansweredPut implements AutoCloseable {
    private final Socket socket = new Socket();
    private boolean read;

    private UnansweredPut() {}

    /** The body follows only a {@code 100 Continue}, so a request that can take effect is one that the API has read. */
    public static UnansweredPut send(RawRestClient api, String path, String body) {
        UnansweredPut put = new UnansweredPut();
        try {
            put.write(URI.create(api.base() + path), RawRestClient.parse(body).toString());
        } catch (IOException apiIsAway) {
            put.close();
        }
        return put;
    }

    private void write(URI uri, String body) throws IOException {
        byte[] content = body.getBytes(StandardCharsets.UTF_8);
        String head = String.join(
                "\r\n",
                "PUT " + uri.getRawPath() + (uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery()) + " HTTP/1.1",
                "Host: " + uri.getAuthority(),
                "Content-Type: application/json",
                "Content-Length: " + content.length,
                "Expect: 100-continue",
                "\r\n");
        socket.connect(new InetSocketAddress(uri.getHost(), uri.getPort()));
        socket.setSoTimeout((int) Await.LIMIT.toMillis());
        socket.getOutputStream().write(head.getBytes(StandardCharsets.US_ASCII));
        BufferedReader answer =
                new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.US_ASCII));
        if (String.valueOf(answer.readLine()).startsWith("HTTP/1.1 100")) {
            // Unread bytes would turn the hang-up into a reset, which may discard the body.
            answer.readLine();
            socket.getOutputStream().write(content);
            read = true;
        }
    }

    /** False if the API was away, or turned it down unread. */
    public boolean wasRead() {
        return read;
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
