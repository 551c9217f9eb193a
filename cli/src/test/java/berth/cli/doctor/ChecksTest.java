package berth.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import berth.cli.config.PluginEndpoint;
import berth.cli.doctor.CheckResult.Verdict;
import berth.cli.doctor.PluginCheck.Service;
import berth.localcsi.LocalPlugin;
import berth.temporal.TemporalConnection;
import berth.temporal.TemporalSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChecksTest {

    @ParameterizedTest
    @CsvSource({
        "-10,    10,    OK,   within 11 ms",
        "1000,   1020,  OK,   within 1021 ms",
        "60000,  60020, FAIL, at least 60000 ms ahead of",
        "-60020, -60000, FAIL, at least 60000 ms behind",
        "-100,   30000, WARN, within 30001 ms"
    })
    void skewIsBoundedByTheRoundTrip(long before, long after, Verdict verdict, String detail) {
        Instant temporal = Instant.parse("2030-01-01T00:00:00Z");
        CheckResult finding = ClockCheck.judge(temporal.plusMillis(before), temporal, temporal.plusMillis(after));

        assertThat(finding.verdict()).isEqualTo(verdict);
        assertThat(finding.detail()).startsWith(detail);
    }

    @Test
    void aPollThatIsNeverAnsweredShowsNoRoom() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"));
                TemporalConnection temporal = TemporalConnection.open(
                        new TemporalSettings("127.0.0.1:" + silent.getLocalPort(), "default", null, null))) {
            assertThat(NamespaceChecks.polls(temporal).render())
                    .startsWith("WARN")
                    .contains("not checked");
        }
    }

    @Test
    void aDataFolderUnderAFileFails(@TempDir Path folder) throws IOException {
        Path file = Files.createFile(folder.resolve("file"));

        assertThat(FolderCheck.run(file.resolve("data"), List.of()))
                .extracting(CheckResult::verdict)
                .containsExactly(Verdict.FAIL);
    }

    @Test
    void aSocketIsMissingThenServedThenDead(@TempDir Path folder) throws IOException {
        PluginEndpoint endpoint = new PluginEndpoint("local", folder.resolve("a b.sock"));
        assertThat(PluginCheck.run(endpoint, Service.NODE).render())
                .startsWith("FAIL")
                .contains("does not exist");

        try (LocalPlugin unused = LocalPlugin.start(endpoint.socket(), folder.resolve("root"), "n1")) {
            for (Service service : Service.values()) {
                assertThat(PluginCheck.run(endpoint, service).render())
                        .startsWith("OK")
                        .contains("local.csi.berth");
            }
        }

        Files.createFile(endpoint.socket());
        assertThat(PluginCheck.run(endpoint, Service.NODE).render())
                .startsWith("FAIL")
                .contains("UNAVAILABLE");
    }
}
