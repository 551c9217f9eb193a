package berth.cli.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testkit.os.Daemon;
import berth.testkit.os.Folders;
import berth.testkit.stack.Await;
import berth.testkit.stack.RawRestClient;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** A {@code berth docker-plugin} process, and an engine's calls to it. */
record DockerPluginProcess(Daemon process, Path socket, Path bootId) {
    static DockerPluginProcess launch(Path folder, String node, String api, String... flags) {
        return launch(folder, folder.resolve(node + ".sock"), node, api, flags);
    }

    static DockerPluginProcess launch(Path folder, Path socket, String node, String api, String... flags) {
        Path bootId = folder.resolve(node + ".boot");
        // All scenarios share one machine, so they share a boot ID: a new one would void the others' mounts.
        Folders.write(bootId, "first boot");
        List<String> arguments = new ArrayList<>(List.of(
                "docker-plugin",
                "--socket=" + socket,
                "--node=" + node,
                "--api=" + api,
                "--default-plugin=disk",
                "--data-dir=" + folder.resolve(node + ".data"),
                "--boot-id-file=" + bootId));
        arguments.addAll(List.of(flags));
        return new DockerPluginProcess(HostsStack.get().stack.start("docker-" + node, arguments), socket, bootId);
    }

    /** Starts it again if it was killed. */
    DockerPluginProcess ready() {
        process.start();
        Await.that("the plugin's socket").ignoreExceptions().until(() -> {
            SocketChannel.open(UnixDomainSocketAddress.of(socket)).close();
            return true;
        });
        return this;
    }

    void reboot() {
        process.kill();
        Folders.write(bootId, UUID.randomUUID().toString());
        ready();
    }

    Path mount(String volume, String id) throws IOException {
        return Path.of(call("Mount", volume, id).path("Mountpoint").asText());
    }

    JsonNode call(String verb, String volume, String id) throws IOException {
        try (SocketChannel channel = begin(verb, volume, id)) {
            String answer = new String(Channels.newInputStream(channel).readAllBytes(), UTF_8);
            assertThat(answer).startsWith("HTTP/1.1 200");
            return RawRestClient.parse(answer.split("\r\n\r\n", 2)[1]);
        }
    }

    SocketChannel begin(String verb, String volume, String id) throws IOException {
        String body = "{\"Name\":\"%s\",\"ID\":\"%s\"}".formatted(volume, id);
        String request = "POST /VolumeDriver.%s HTTP/1.1\r\nHost: plugin\r\nContent-Length: %d\r\n\r\n%s"
                .formatted(verb, body.length(), body);
        SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket));
        channel.write(ByteBuffer.wrap(request.getBytes(UTF_8)));
        return channel;
    }
}
