package berth.cli.temporal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.io.StartupException;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TemporalBinaryTest {
    private static final String DOWNLOAD_SITE = "io.temporal.testing.devServerDownloadBaseUrl";
    private static final String INSTALLS = """
            echo "$@" >> "$0.calls"
            mkdir -p "$4/bin" && echo conda > "$4/bin/temporal" && chmod +x "$4/bin/temporal"
            """;

    private final Map<String, String> environment = new HashMap<>();
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private HttpServer site;

    @TempDir
    Path home;

    @BeforeEach
    void startSite() throws IOException {
        environment.put("HOME", home.toString());
        environment.put("PATH", home + "/bin");
        site = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        site.start();
        System.setProperty(DOWNLOAD_SITE, siteUrl());
    }

    @AfterEach
    void stopSite() {
        site.stop(0);
        System.clearProperty(DOWNLOAD_SITE);
    }

    @Test
    void theVariableComesBeforePathAndPathBeforeTheCache() throws IOException {
        Path cached = program(".cache/berth/temporal-conda/bin/temporal", "");
        assertThat(search()).isEqualTo(cached);

        Path onPath = program("bin/temporal", "");
        assertThat(search()).isEqualTo(onPath);

        Path chosen = program("elsewhere/server", "");
        environment.put("BERTH_TEMPORAL_BIN", chosen.toString());
        assertThat(search()).isEqualTo(chosen);
    }

    @Test
    void aWrongVariableIsAnErrorEvenIfPathHasOne() throws IOException {
        program("bin/temporal", "");
        environment.put("BERTH_TEMPORAL_BIN", home + "/missing");

        assertThatThrownBy(this::search).isInstanceOf(StartupException.class).hasMessageContaining("is not a program");
    }

    @Test
    void theFirstInstallerThatWorksIsRunOnceAndNothingIsDownloaded() throws IOException {
        offerDownload();
        program("bin/micromamba", "exit 1");
        program("bin/conda", INSTALLS);

        assertThat(search()).hasContent("conda").isEqualTo(search());
        assertThat(Files.readAllLines(home.resolve("bin/conda.calls")))
                .singleElement()
                .asString()
                .endsWith("--override-channels --channel conda-forge temporalio-cli");
        assertThat(requests).isEmpty();
    }

    @Test
    void theDownloadComesLastAndIsKept() throws IOException {
        offerDownload();

        assertThat(search()).hasContent("downloaded").isExecutable().startsWith(home.resolve(".cache/berth"));
        program("bin/conda", INSTALLS);
        assertThat(search()).hasContent("downloaded");
        assertThat(requests).containsExactly("/cli/default", "/archive");
    }

    @Test
    void whenAllFailOneLineSaysWhatToInstall() throws IOException {
        program("bin/mamba", "exit 1");

        assertThatThrownBy(this::search)
                .isInstanceOf(StartupException.class)
                .hasMessageContainingAll("mamba failed", "HTTP 404", "Install the Temporal CLI", "BERTH_TEMPORAL_BIN")
                .hasMessageNotContaining("\n");
    }

    private Path search() {
        return new TemporalBinary(environment, line -> {}).search();
    }

    private Path program(String name, String script) throws IOException {
        Path file = home.resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, "#!/bin/sh\n" + script);
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }

    private void offerDownload() throws IOException {
        ByteArrayOutputStream archive = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(archive)) {
            zip.putNextEntry(new ZipEntry("temporal"));
            zip.write("downloaded".getBytes(StandardCharsets.UTF_8));
        }
        String index = "{\"archiveUrl\": \"" + siteUrl() + "/archive\", \"fileToExtract\": \"temporal\"}";
        serve("/cli/default", index.getBytes(StandardCharsets.UTF_8));
        serve("/archive", archive.toByteArray());
    }

    private void serve(String path, byte[] body) {
        site.createContext(path, exchange -> {
            requests.add(path);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
    }

    private String siteUrl() {
        return "http://127.0.0.1:" + site.getAddress().getPort();
    }
}
