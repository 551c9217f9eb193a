package berth.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import berth.cli.config.PluginEndpoint;
import berth.cli.doctor.CheckResult.Verdict;
import berth.cli.doctor.PluginCheck.Service;
import berth.cli.host.Mount;
import berth.localcsi.LocalPlugin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChecksTest {
    private static final List<Mount> MOUNTS = Mount.parse("""
            20 1 8:1 / / rw shared:1 - ext4 /dev/sda1 rw
            21 20 8:2 / /var rw - ext4 /dev/sda2 rw
            22 21 8:3 / /var/lib/berth rw master:4 - ext4 /dev/sda3 rw
            23 20 8:4 / /my\\040data rw shared:5 - ext4 /dev/sda4 rw
            24 23 8:5 / /my\\040data rw - ext4 /dev/sda5 rw
            """);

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

    @ParameterizedTest
    @CsvSource({
        "/srv/berth,       OK,   show here",
        "/var/lib/berth/x, OK,   show here",
        "/var/lib/berth2,  WARN, make-rshared /var\"",
        "/my data/berth,   WARN, make-rshared /my data\""
    })
    void propagationIsThatOfTheTopmostInnermostMount(Path folder, Verdict verdict, String text) {
        CheckResult finding = FolderCheck.propagation(folder, folder, MOUNTS);

        assertThat(finding.verdict()).isEqualTo(verdict);
        assertThat(finding.render()).contains(text);
    }

    @Test
    void aDataFolderUnderAFileFails(@TempDir Path folder) throws IOException {
        Path file = Files.createFile(folder.resolve("file"));

        assertThat(FolderCheck.run(file.resolve("data")))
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
