package berth.api.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.api.ApiServer;
import berth.api.server.ApiSettings;
import berth.api.testing.EchoResource;
import berth.api.testing.RawConnection;
import berth.api.testing.TestServers;
import berth.io.StartupException;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WithoutTokensTest {
    private static final String FORCE = "DELETE /clusters/c/volumes/db?force=true";
    private static final ApiServer SERVER = TestServers.start(TestServers.settings(null), new EchoResource());

    @AfterAll
    static void stop() {
        SERVER.close();
    }

    @Test
    void onlyLoopbackIsListenedOn() {
        assertThatThrownBy(() -> new ApiSettings(new InetSocketAddress(7070), null, null, null))
                .isInstanceOf(StartupException.class)
                .hasMessageContaining("--tokens-file");
    }

    @ParameterizedTest
    @ValueSource(strings = {"localhost", "LOCALHOST:9000", "127.0.0.1:7070", "[::1]:7070"})
    void aLocalCallerIsAnAdmin(String host) {
        var answer = RawConnection.ask(SERVER.uri(), FORCE, "", "Host: " + host, "Origin: http://" + host)
                .assertOk();
        assertThat(answer.path("text").asText()).isEqualTo("forced");
    }

    @ParameterizedTest
    @ValueSource(strings = {"site.example", "localhost.site.example", "127.0.0.1.site.example:7070"})
    void aForeignHostIsRefusedEvenAnOpenPage(String host) {
        RawConnection.ask(SERVER.uri(), "GET /open", "", "Host: " + host).assertProblem(403, "foreign-host", host);
    }

    @ParameterizedTest
    @ValueSource(strings = {"https://site.example", "null", "http://localhost:3000"})
    void aForeignOriginIsRefused(String origin) {
        RawConnection.ask(SERVER.uri(), FORCE, "", "Origin: " + origin).assertProblem(403, "foreign-origin", origin);
    }
}
