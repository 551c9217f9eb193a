package berth.client.docker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import berth.client.rest.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.Map;
import java.util.TreeMap;

/**
 * One HTTP request and its answer, on a connection of their own. A Mount must know whether the engine is still there
 * and whether it got the answer, which servlet containers and the JDK's server do not tell.
 */
final class Exchange {
    private static final int LARGEST_REQUEST_KIB = 256;

    @SuppressWarnings("ArrayRecordComponent") // It is read once, and never compared.
    record Request(String method, String path, byte[] body) {}

    private final SocketChannel channel;
    private final InputStream in;
    private final ByteBuffer answerStart = ByteBuffer.wrap("HTTP/1.1 ".getBytes(ISO_8859_1));
    private int bytesLeft = LARGEST_REQUEST_KIB << 10;

    Exchange(SocketChannel channel) {
        this.channel = channel;
        this.in = new BufferedInputStream(Channels.newInputStream(channel));
    }

    Request read() throws IOException {
        String[] start = line().split(" ", -1);
        if (start.length != 3 || !start[2].startsWith("HTTP/1.")) {
            throw malformed();
        }
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String header = line(); !header.isEmpty(); header = line()) {
            String[] parts = header.split(":", 2);
            headers.put(parts[0], parts.length > 1 ? parts[1].strip() : "");
        }
        byte[] body = "chunked".equalsIgnoreCase(headers.get("Transfer-Encoding"))
                ? chunks()
                : bytes(number(headers.getOrDefault("Content-Length", "0"), 10));
        return new Request(start[0], start[1], body);
    }

    /** Call it after {@link #read}, from the thread that will answer. */
    boolean callerHasLeft() {
        try {
            channel.configureBlocking(false);
            if (channel.read(ByteBuffer.allocate(64)) < 0 && answerStart.hasRemaining()) {
                // A caller that only closed its sending half still takes the bytes that every answer starts with.
                channel.write(answerStart);
            }
            return false;
        } catch (IOException e) {
            return true;
        }
    }

    /** Returns false if the caller has left: a write to a unix socket fails at once when its peer has closed. */
    boolean answer(int status, JsonNode body) {
        String json = Json.compact(body) + "\n";
        String rest = status + (status == 200 ? " OK" : " Error")
                + "\r\nContent-Type: application/vnd.docker.plugins.v1+json\r\nConnection: close\r\nContent-Length: "
                + json.getBytes(UTF_8).length + "\r\n\r\n" + json;
        ByteBuffer[] parts = {answerStart, ByteBuffer.wrap(rest.getBytes(UTF_8))};
        try {
            channel.configureBlocking(true);
            while (parts[1].hasRemaining()) {
                channel.write(parts);
            }
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private byte[] chunks() throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        long size;
        do {
            size = number(line().split(";", 2)[0], 16);
            body.write(bytes(size));
            line();
        } while (size > 0);
        return body.toByteArray();
    }

    private String line() throws IOException {
        StringBuilder line = new StringBuilder();
        for (byte next = bytes(1)[0]; next != '\n'; next = bytes(1)[0]) {
            line.append((char) Byte.toUnsignedInt(next));
        }
        return line.toString().strip();
    }

    private byte[] bytes(long count) throws IOException {
        if (count > bytesLeft) {
            throw new PluginException("The request is over " + LARGEST_REQUEST_KIB + " KiB, which is the limit.");
        }
        byte[] bytes = in.readNBytes((int) count);
        if (bytes.length < count) {
            throw new EOFException();
        }
        bytesLeft -= bytes.length;
        return bytes;
    }

    private static long number(String text, int radix) {
        try {
            return Integer.toUnsignedLong(Integer.parseUnsignedInt(text, radix));
        } catch (NumberFormatException e) {
            throw malformed();
        }
    }

    private static PluginException malformed() {
        return new PluginException("The request is not HTTP/1.1. This socket speaks Docker's volume plugin protocol.");
    }
}
