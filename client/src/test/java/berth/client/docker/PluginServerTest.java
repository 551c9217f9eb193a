package berth.client.docker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.client.rest.Json;
import berth.io.StartupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PluginServerTest extends PluginFixture {
    @Test
    void theHandshakeNeedsNoApi() throws IOException {
        cluster.away = true;

        assertThat(Json.compact(ask(Engine.post("Plugin.Activate", "")).ok()))
                .isEqualTo("{\"Implements\":[\"VolumeDriver\"]}");
        assertThat(Json.compact(
                        ask(Engine.post("VolumeDriver.Capabilities", "{}")).ok()))
                .isEqualTo("{\"Capabilities\":{\"Scope\":\"global\"}}");
        assertThat(Files.getPosixFilePermissions(n1.socket())).isEqualTo(PosixFilePermissions.fromString("rw-rw----"));
    }

    @Test
    void aChunkedBodyIsRead() {
        String request = "POST /VolumeDriver.Get HTTP/1.1\r\ntransfer-encoding: Chunked\r\n\r\n"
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
        assertThat(ask(Engine.post(call, body == null ? "" : body)).error()).contains(explanation);
    }

    @Test
    void whatIsNotTheProtocolIsRefused() {
        assertThat(ask("hello\r\n").error()).contains("not HTTP");
        assertThat(ask("GET / HTTP/1.1\r\n\r\n").error()).contains("POST");
        assertThat(ask("POST / HTTP/1.1\r\nContent-Length: -1\r\n\r\n").error()).contains("not HTTP");
        assertThat(ask("POST / HTTP/1.1\r\nContent-Length: 999999\r\n\r\n").error())
                .contains("256 KiB");
    }

    @Test
    void aSocketInUseAndAFileAreLeftAlone() throws IOException {
        Path file = Files.writeString(folder.resolve("notes"), "mine");

        assertThatThrownBy(() -> PluginServer.listen(n1.socket(), log::add)).hasMessageContaining("Another process");
        assertThatThrownBy(() -> PluginServer.listen(file, log::add)).hasMessageContaining("not a socket");
        assertThat(file).hasContent("mine");
        n1.call("Get", "db").ok();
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

    private Engine.Reply ask(String request) {
        return Engine.answer(n1.send(request));
    }
}
