package berth.api.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.api.ApiServer;
import berth.api.testing.EchoResource;
import berth.api.testing.RequiredTools;
import berth.api.testing.TestServers;
import berth.io.StartupException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpsTest {
    private static final String EC_KEY = "ecparam -name prime256v1 -genkey -out ";

    @TempDir
    Path folder;

    @Test
    void servesHttpsFromOneFileWithCrlf() throws Exception {
        certify(EC_KEY + "key.pem");
        String both = Files.readString(folder.resolve("key.pem")) + Files.readString(folder.resolve("cert.pem"));
        Path file = Files.writeString(folder.resolve("both.pem"), "\uFEFF" + both.replace("\n", "\r\n"));

        try (ApiServer server =
                TestServers.start(new ApiSettings(TestServers.ANY_PORT, null, file, file), new EchoResource())) {
            HttpRequest request =
                    HttpRequest.newBuilder(server.uri().resolve("/open")).build();
            assertThat(request.uri()).hasScheme("https");
            assertThat(trustingClient().send(request, BodyHandlers.ofString()).body())
                    .contains("open");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "genrsa -traditional -out key.pem 2048, BEGIN RSA PRIVATE KEY",
        "genpkey -algorithm RSA -out key.pem, BEGIN PRIVATE KEY",
        "ecparam -name secp384r1 -genkey -out key.pem, BEGIN EC PRIVATE KEY",
        "genpkey -algorithm ED25519 -out key.pem, BEGIN PRIVATE KEY"
    })
    void readsEachFormOfKey(String command, String form) throws Exception {
        certify(command);
        assertThat(folder.resolve("key.pem")).content().contains(form);
        assertThat(load("cert.pem", "key.pem").isKeyEntry("api")).isTrue();
    }

    @Test
    void readsBlocksThatLostTheirLineBreaks() throws Exception {
        certify(EC_KEY + "key.pem");
        String both = Files.readString(folder.resolve("key.pem")) + Files.readString(folder.resolve("cert.pem"));
        Files.writeString(folder.resolve("flat.pem"), both.replace("\n", " "));

        assertThat(load("flat.pem", "flat.pem").isKeyEntry("api")).isTrue();
    }

    @Test
    void eachMistakeIsNamedAtStartUp() throws Exception {
        certify(EC_KEY + "key.pem");
        openssl(EC_KEY + "other.pem");
        openssl("pkey -in key.pem -aes128 -passout pass:1234 -out locked.pem");

        openssl("ec -in key.pem -aes128 -passout pass:1234 -out locked-old.pem");
        Files.writeString(
                folder.resolve("cut.pem"),
                Files.readString(folder.resolve("cert.pem")).substring(0, 200));

        assertRefused("cert.pem", "locked-old.pem", "passphrase");
        assertRefused("cut.pem", "key.pem", "damaged");
        assertRefused("cert.pem", "other.pem", "does not go with");
        assertRefused("cert.pem", "locked.pem", "passphrase");
        assertRefused("key.pem", "cert.pem", "has no certificate");
        assertRefused("cert.pem", "absent.pem", "Cannot read");
        assertThatThrownBy(() -> new ApiSettings(TestServers.ANY_PORT, null, folder.resolve("cert.pem"), null))
                .hasMessageContaining("--tls-key");
    }

    private void assertRefused(String cert, String key, String message) {
        assertThatThrownBy(() -> load(cert, key))
                .isInstanceOf(StartupException.class)
                .hasMessageContaining(message);
    }

    private KeyStore load(String cert, String key) {
        return PemKeyStore.load(folder.resolve(cert), folder.resolve(key));
    }

    private void certify(String keyCommand) throws Exception {
        openssl(keyCommand);
        openssl("req -x509 -key key.pem -subj /CN=berth -addext subjectAltName=IP:127.0.0.1 -out cert.pem");
    }

    private void openssl(String arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(arguments.split(" ")));
        command.add(0, RequiredTools.require("openssl").toString());
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes());
        assertThat(process.waitFor()).as(output).isZero();
    }

    private HttpClient trustingClient() throws Exception {
        KeyStore trusted = KeyStore.getInstance("PKCS12");
        trusted.load(null, null);
        try (InputStream in = Files.newInputStream(folder.resolve("cert.pem"))) {
            trusted.setCertificateEntry(
                    "api", CertificateFactory.getInstance("X.509").generateCertificate(in));
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(trusted);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);
        return HttpClient.newBuilder().sslContext(tls).build();
    }
}
