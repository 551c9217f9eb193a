package berth.client.docker;

import static berth.client.CannedApi.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;

/** The engine's end of the socket. */
record FakeEngine(Path socket) {
    record Reply(int status, JsonNode body) {
        JsonNode ok() {
            assertThat(body.path("Err").asText()).isEmpty();
            assertThat(status).isEqualTo(200);
            return body;
        }

        /** Podman reads the error of no 200. */
        String error() {
            assertThat(status).isNotEqualTo(200);
            return body.path("Err").asText();
        }
    }

    /** Each option reads KEY=VALUE. */
    Reply create(String name, String... options) {
        ObjectNode request = JsonNodeFactory.instance.objectNode().put("Name", name);
        ObjectNode opts = request.putObject("Opts");
        for (String option : options) {
            opts.put(option.split("=", 2)[0], option.split("=", 2)[1]);
        }
        return answer(send(post("VolumeDriver.Create", String.valueOf(request))));
    }

    List<String> list() {
        return call("List", "").ok().findValuesAsText("Name");
    }

    Reply call(String verb, String name) {
        return call(verb, name, "");
    }

    Reply call(String verb, String name, String id) {
        return answer(begin(verb, name, id));
    }

    SocketChannel begin(String verb, String name, String id) {
        return send(post(
                "VolumeDriver." + verb,
                String.valueOf(
                        JsonNodeFactory.instance.objectNode().put("Name", name).put("ID", id))));
    }

    static String post(String call, String body) {
        return "POST /" + call + " HTTP/1.1\r\nHost: plugin\r\nContent-Length: " + body.length() + "\r\n\r\n" + body;
    }

    SocketChannel send(String request) {
        try {
            SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket));
            channel.write(ByteBuffer.wrap(request.getBytes(UTF_8)));
            return channel;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Reply answer(SocketChannel channel) {
        try (channel) {
            String text = new String(Channels.newInputStream(channel).readAllBytes(), UTF_8)
                    .replaceFirst("^HTTP/1.1 102 .*\r\n\r\n", "");
            assertThat(text).startsWith("HTTP/1.1 ");
            return new Reply(Integer.parseInt(text.split(" ")[1]), json(text.split("\r\n\r\n", 2)[1]));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
