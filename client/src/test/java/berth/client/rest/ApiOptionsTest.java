package berth.client.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.text.InvalidInputException;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class ApiOptionsTest {
    private static final String PASSWORD = "for-a-test";

    @TempDir
    Path folder;

    @Test
    void aFlagWinsOverItsVariableAndAnEmptyVariableIsUnset() {
        assertThat(connect(Map.of("BERTH_CLUSTER", "eu")).cluster()).isEqualTo("eu");
        assertThat(connect(Map.of("BERTH_CLUSTER", "eu"), "--cluster", "us").cluster())
                .isEqualTo("us");
        assertThat(connect(Map.of("BERTH_CLUSTER", "", "BERTH_API", "")).cluster())
                .isEqualTo("default");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ftp://localhost",
                "http://",
                "http://ann:hunter2@localhost",
                "localhost:99999",
                "a b",
                "localhost?x"
            })
    void aBadAddressIsRefusedAndNotRepeated(String address) {
        assertThatThrownBy(() -> connect(Map.of(), "--api", address))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageStartingWith("--api or BERTH_API is not an address")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aFileThatIsNoCertificateIsRefused() throws Exception {
        Path empty = Files.createFile(folder.resolve("ca.pem"));
        assertThatThrownBy(() -> connect(Map.of(), "--api", "https://localhost", "--ca-cert", empty.toString()))
                .hasMessageContaining("is not a readable PEM certificate");
    }

    @Test
    void httpsTrustsTheNamedAuthorityForItsOwnHostAlone() throws Exception {
        KeyStore keys = selfSignedFor("127.0.0.1");
        Path pem = Files.writeString(
                folder.resolve("ca.pem"),
                "-----BEGIN CERTIFICATE-----\n"
                        + Base64.getMimeEncoder()
                                .encodeToString(keys.getCertificate("api").getEncoded())
                        + "\n-----END CERTIFICATE-----\n");
        HttpsServer server = echoingAuthorization(keys);
        try {
            int port = server.getAddress().getPort();
            Map<String, String> variables = Map.of(
                    "BERTH_API", "127.0.0.1:" + port + "/", "BERTH_CA_CERT", pem.toString(), "BERTH_TOKEN", "t0k\n");
            assertThat(connect(variables).get(ApiRoute.clusters()).name()).isEqualTo("Bearer t0k");
            assertThatThrownBy(() -> connect(Map.of(), "--api", "https://127.0.0.1:" + port)
                            .get(ApiRoute.clusters()))
                    .hasMessageContaining("--ca-cert");
            assertThatThrownBy(() -> connect(variables, "--api", "https://localhost:" + port)
                            .get(ApiRoute.clusters()))
                    .hasMessageStartingWith("No secure connection");
        } finally {
            server.stop(0);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"t0k", "t0k\n", "\uFEFFt0k\r\n", "\n  t0k \r\n\r\n"})
    void aTokenFileIsReadHoweverItWasSaved(String text) throws Exception {
        assertThat(BearerTokenFile.read(
                        Files.writeString(folder.resolve("token"), text).toString()))
                .isEqualTo("t0k");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\n", "hunter2\nhunter3\n", "Bearer hunter2", "h\0u\0nter2"})
    void aBadTokenFileIsRefusedAndNotRepeated(String text) throws Exception {
        Path file = Files.writeString(folder.resolve("token"), text);
        for (Path named : new Path[] {file, folder, folder.resolve("hunter2")}) {
            assertThatThrownBy(() -> connect(Map.of("BERTH_TOKEN", "t0k"), "--token-file", named.toString()))
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining("--token-file")
                    .hasMessageNotContaining("hunter2");
        }
    }

    @Test
    void theTokenFlagWinsOverTheFilesVariableAndClashesWithItsFlag() {
        String absent = folder.resolve("absent").toString();
        ApiOptions options = CommandLine.populateCommand(
                new ApiOptions(Map.of("BERTH_TOKEN_FILE", absent), hostDefaults()), "--token", "t0k");

        assertThat(options.asVariables()).isEqualTo(Map.of("BERTH_TOKEN", "t0k"));
        assertThatThrownBy(() -> connect(Map.of(), "--token", "t0k", "--token-file", absent))
                .hasMessageContaining("not both");
    }

    @Test
    void theHostsDefaultsHoldUntilAnotherApiIsNamed() throws Exception {
        Path token = Files.writeString(folder.resolve("token"), "hosts");
        Files.writeString(
                hostDefaults(),
                "\uFEFFBERTH_API=https://c:7070\r\nBERTH_CLUSTER = prod\r\nBERTH_NODE=n1\r\nBERTH_TOKEN_FILE=" + token);

        assertThat(options(Map.of()).node(null)).isEqualTo("n1");
        assertThat(options(Map.of("BERTH_CLUSTER", "eu")).asVariables())
                .isEqualTo(Map.of(
                        "BERTH_API", "https://c:7070", "BERTH_CLUSTER", "eu", "BERTH_TOKEN_FILE", token.toString()));
        assertThat(options(Map.of("BERTH_TOKEN", "mine")).asVariables())
                .isEqualTo(Map.of("BERTH_API", "https://c:7070", "BERTH_CLUSTER", "prod", "BERTH_TOKEN", "mine"));
        assertThat(options(Map.of("BERTH_API", "other")).asVariables()).isEqualTo(Map.of("BERTH_API", "other"));
        assertThat(options(Map.of(), "--api", "other").asVariables()).isEqualTo(Map.of("BERTH_API", "other"));

        Files.delete(token);
        assertThatThrownBy(() -> connect(Map.of())).hasMessageContaining("cannot read the host's token, " + token);
    }

    private Path hostDefaults() {
        return folder.resolve("cli.env");
    }

    private ApiOptions options(Map<String, String> environment, String... flags) {
        return CommandLine.populateCommand(new ApiOptions(environment, hostDefaults()), flags);
    }

    private ApiClient connect(Map<String, String> environment, String... flags) {
        return options(environment, flags).connect();
    }

    private KeyStore selfSignedFor(String address) throws Exception {
        Path store = folder.resolve("api.p12");
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-alias",
                        "api",
                        "-dname",
                        "CN=api",
                        "-ext",
                        "san=ip:" + address,
                        "-keystore",
                        store.toString(),
                        "-storepass",
                        PASSWORD)
                .start();
        assertThat(keytool.waitFor()).isZero();
        return KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
    }

    private static HttpsServer echoingAuthorization(KeyStore keys) throws Exception {
        KeyManagerFactory managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        managers.init(keys, PASSWORD.toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(managers.getKeyManagers(), null, null);
        HttpsServer server = HttpsServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(context));
        server.createContext("/v1/clusters", exchange -> {
            byte[] body = "{\"name\": \"%s\"}"
                    .formatted(exchange.getRequestHeaders().getFirst("Authorization"))
                    .getBytes(UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            try (exchange) {
                exchange.getResponseBody().write(body);
            }
        });
        server.start();
        return server;
    }
}
