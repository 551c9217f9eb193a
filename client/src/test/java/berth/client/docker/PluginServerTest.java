package berth.client.docker;

import static berth.client.CannedApi.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.client.docker.counts.HostIdentity;
import berth.io.StartupException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PluginServerTest extends PluginFixture {
    @Test
    void theHandshakeNeedsNoApi() throws IOException {
        cluster.away = true;

        assertThat(String.valueOf(ask(FakeEngine.post("Plugin.Activate", "")).ok()))
                .isEqualTo("{\"Implements\":[\"VolumeDriver\"]}");
        assertThat(String.valueOf(
                        ask(FakeEngine.post("VolumeDriver.Capabilities", "{}")).ok()))
                .isEqualTo("{\"Capabilities\":{\"Scope\":\"global\"}}");
        assertThat(Files.getPosixFilePermissions(n1.socket())).isEqualTo(PosixFilePermissions.fromString("rw-rw----"));
    }

    @Test
    void aChunkedBodyIsRead() {
        String request = "POST /VolumeDriver.Get HTTP/1.1\r\nHost: plugin\r\ntransfer-encoding: Chunked\r\n\r\n"
                + "a\r\n{\"Name\":\"d\r\n3\r\nb\"}\r\n0\r\n\r\n";

        assertThat(ask(request).ok().at("/Volume/Name").asText()).isEqualTo("db");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            VolumeDriver.Mount  |                             | no Name
            VolumeDriver.Mount  | {"Name":                    | not JSON
            VolumeDriver.Get    | {"Name":"../db"}            | not a valid name
            VolumeDriver.Mount  | {"Name":"nope","ID":"a"}    | no volume nope
            VolumeDriver.Create | {"Name":"v","Opts":["x"]}   | object of strings
            VolumeDriver.Grow   | {}                          | not a call
            """)
    void aBadCallIsExplained(String call, String body, String explanation) {
        assertThat(ask(FakeEngine.post(call, body == null ? "" : body)).error()).contains(explanation);
    }

    @Test
    void whatIsNotTheProtocolIsRefused() {
        assertThat(ask("hello\r\n").error()).contains("not HTTP");
        assertThat(ask("GET / HTTP/1.1\r\nHost: plugin\r\n\r\n").error()).contains("POST");
        assertThat(ask("POST / HTTP/1.1\r\nHost: plugin\r\nContent-Length: -1\r\n\r\n")
                        .error())
                .contains("not HTTP");
        assertThat(ask("POST / HTTP/1.1\r\nHost: plugin\r\nContent-Length: 999999\r\n\r\n")
                        .error())
                .contains("256 KiB");
    }

    @Test
    void aSocketInUseAndAFileAreLeftAlone() throws IOException {
        Path file = Files.writeString(folder.resolve("notes"), "mine");

        assertThatThrownBy(() -> serveOn(n1.socket())).hasMessageContaining("Another process");
        assertThatThrownBy(() -> serveOn(file)).hasMessageContaining("not a socket");
        assertThat(file).hasContent("mine");
        n1.call("Get", "db").ok();
    }

    @Test
    void aStaleSocketIsReplacedAndAStopRemovesIt() throws IOException {
        Path socket = folder.resolve("stale.sock");
        ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                .bind(UnixDomainSocketAddress.of(socket))
                .close();
        DockerPlugin plugin = serveOn(socket);
        new FakeEngine(socket).call("Get", "db").ok();
        plugin.close();
        assertThat(socket).doesNotExist();
    }

    @Test
    void aPathThatIsTooLongIsExplained() {
        assertThatThrownBy(() -> serveOn(folder.resolve("s".repeat(120))))
                .isInstanceOf(StartupException.class)
                .hasMessageContainingAll("too long", "at most 100 bytes");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "/run/docker/plugins/berth.sock", "plugin.moby.localhost"})
    void anyHostIsServed(String host) {
        String request = FakeEngine.post("VolumeDriver.List", "null\n").replace("Host: plugin", "Host: " + host);
        assertThat(ask(request).ok().findValuesAsText("Name")).containsExactly("db");
    }

    @Test
    void anHttp10RequestNeedsNoHost() {
        assertThat(ask("POST /Plugin.Activate HTTP/1.0\r\n\r\n").ok().has("Implements"))
                .isTrue();
    }

    @Test
    void aCallerBeyondTheLimitIsServedOnceOthersHangUp() throws IOException {
        cluster.newState = "attaching";
        List<SocketChannel> mounts = IntStream.range(0, 300)
                .mapToObj(i -> n1.begin("Mount", "db", "c" + i))
                .toList();
        SocketChannel late = n1.begin("Get", "db", "");
        for (SocketChannel mount : mounts) {
            mount.close();
        }
        FakeEngine.answer(late).ok();
    }

    @Test
    void aStopRefusesAMountThatWaitsAndUndoesIt() {
        cluster.newState = "attaching";
        SocketChannel call = n1.begin("Mount", "db", "a");
        await().until(() -> !cluster.attached().isEmpty());
        stop("n1");
        assertThat(FakeEngine.answer(call).error()).contains("the plugin is stopping");
        assertThat(cluster.attached()).isEmpty();
    }

    @Test
    void countsAreWrittenInTheFirstFormat() throws IOException {
        n1.call("Mount", "db", "a").ok();
        JsonNode attachment = cluster.attachment("db");
        assertThat(json(Files.readString(folder.resolve("n1.data/mounts.json"))))
                .isEqualTo(json("""
                {version: 1, cluster: 'default', node: 'n1', boot: 'boot1', owner: %s,
                 claims: [{volume: 'db', attachment: %s, path: '%s', holders: {a: 1}}]}""".formatted(attachment.get("owner"), attachment.get("name"), folder)));
    }

    @Test
    void countsOfTheFirstFormatAreStillRead() throws IOException {
        n1.call("Mount", "db", "a").ok();
        stop("n1");
        Files.writeString(folder.resolve("n1.data/mounts.json"), """
                {"version": 1, "cluster": "default", "node": "n1", "boot": "boot1", "owner": "docker.m.b.l",
                 "claims": [{"volume": "db", "attachment": "%s", "path": "/p", "holders": {"x": 2}}]}
                """.formatted(
                        cluster.attachment("db").get("name").asText()));
        start("n1");

        n1.call("Unmount", "db", "x").ok();
        assertThat(cluster.attached()).hasSize(1);
        n1.call("Unmount", "db", "x").ok();
        assertThat(cluster.attached()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"'\"version\": 1','\"version\": 2',later berth", "holders,h,Cannot read", "'\"n1\"','\"n9\"',node n9"})
    void countsThatCannotBeTrustedStopThePlugin(String text, String replacement, String explanation)
            throws IOException {
        n1.call("Mount", "db", "a").ok();
        stop("n1");
        Path file = folder.resolve("n1.data/mounts.json");
        String changed = Files.readString(file).replace(text, replacement);
        Files.writeString(file, changed);

        assertThatThrownBy(() -> start("n1"))
                .isInstanceOf(StartupException.class)
                .hasMessageContaining(explanation);
        assertThat(file).hasContent(changed);
        assertThat(cluster.attached()).hasSize(1);
    }

    private DockerPlugin serveOn(Path socket) {
        HostIdentity host = new HostIdentity("default", "n2", "machine", "boot1");
        return new DockerPlugin(settings(socket, "other.data", host), cluster.client(), log::add);
    }

    private FakeEngine.Reply ask(String request) {
        return FakeEngine.answer(n1.send(request));
    }
}
