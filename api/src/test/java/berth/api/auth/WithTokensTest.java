package berth.api.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import berth.api.ApiServer;
import berth.api.testing.EchoResource;
import berth.api.testing.HttpReply;
import berth.api.testing.RawConnection;
import berth.api.testing.TestServers;
import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import jakarta.ws.rs.PUT;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

class WithTokensTest {
    private static final String PUT = "PUT /clusters/prod/volumes/db";

    private Path file;
    private String alice;
    private ApiServer server;

    @BeforeEach
    void start(@TempDir Path folder) {
        file = folder.resolve("tokens");
        alice = TokensFile.add(file, "alice", Role.USER, List.of("prod", "test"));
        server = TestServers.start(TestServers.settings(file), new EchoResource());
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void aTokenNamesItsCallerFromAnyHost() {
        HttpReply reply =
                RawConnection.ask(server.uri(), PUT, "", "Host: berth_api:7070", "authorization: bearer  " + alice);
        assertThat(reply.assertOk().path("by").asText()).isEqualTo("alice");
    }

    @Test
    void nothingButATokenWillDo() throws IOException {
        HttpReply reply =
                RawConnection.ask(server.uri(), PUT, "{}").assertProblem(401, "unauthenticated", "BERTH_TOKEN");
        assertThat(reply.headers().get("WWW-Authenticate")).startsWith("Bearer");
        ask(PUT, alice + "x").assertProblem(401, "unauthenticated");
        ask(PUT, Files.readString(file).strip().replaceAll("(?s).*:", "")).assertProblem(401, "unauthenticated");
        for (String path : List.of("/nothing", "/open/../bug", "/open;/../bug", "/open/")) {
            assertThat(RawConnection.ask(server.uri(), "GET " + path, "").status())
                    .as(path)
                    .isIn(400, 401);
        }
        RawConnection.ask(server.uri(), "GET /open", "").assertOk();
    }

    @Test
    void noSpellingOfAFlagOrAClusterGetsPastItsRule() {
        String delete = "DELETE /clusters/prod/volumes/db?";
        for (String query : List.of("force=true", "force=TRUE", "%66orce=%74rue", "force=false&force=true")) {
            ask(delete + query, alice).assertProblem(403, "forbidden", "admin");
        }
        ask(delete + "force=false", alice).assertOk();
        for (String cluster : List.of("other", "PROD", "prod;x", "prod,test", "*")) {
            ask("GET /clusters/" + cluster + "/volumes/db", alice).assertProblem(403, "forbidden", "prod, test");
        }
    }

    @Test
    void aNewTokenWorksAtOnceAndARevokedOneStopsDespiteATypo() throws IOException {
        String bob = TokensFile.add(file, "bob", Role.USER, List.of());
        ask(PUT, bob).assertOk();

        Files.writeString(file, Files.readString(file).replaceAll("v1 alice.*", "oops"));
        ask(PUT, alice).assertProblem(401, "unauthenticated");
        ask(PUT, bob).assertOk();
    }

    @Test
    void anEditThatKeepsSizeAndTimeIsSeenToo() throws IOException {
        ask(PUT, alice).assertOk();
        FileTime modified = Files.getLastModifiedTime(file);
        Files.writeString(file, Files.readString(file).replace("prod", "demo"));
        Files.setLastModifiedTime(file, modified);
        await().untilAsserted(() -> ask(PUT, alice).assertProblem(403, "forbidden"));
    }

    @Test
    void withoutItsFileNobodyGetsIn() throws IOException {
        Path aside = Files.move(file, file.resolveSibling("aside"));
        ask(PUT, alice).assertProblem(503, "unavailable", "tokens file");
        Files.move(aside, file);
        ask(PUT, alice).assertOk();
    }

    @Test
    void changesAndRefusalsAreAuditedWithoutSecrets() {
        List<String> lines = new CopyOnWriteArrayList<>();
        AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                String line = event.getFormattedMessage().replaceAll(" ms=\\d+$", "");
                lines.add(event.getMDCPropertyMap().get("volume") + ": " + line);
            }
        };
        appender.start();
        Logger audit = (Logger) LoggerFactory.getLogger("berth.audit");
        audit.setLevel(Level.INFO);
        audit.addAppender(appender);
        try {
            ask("GET /clusters/prod/volumes/db", alice);
            ask(PUT + "?wait=5s", alice);
            ask("DELETE /clusters/prod/volumes/db?force=true&token=" + alice, alice);
            ask("GET /bug?token=" + alice, "wrong");
            String prefix = "db: caller=alice role=user from=127.0.0.1 method=";
            await().untilAsserted(
                            () -> assertThat(lines)
                                    .containsExactlyInAnyOrder(
                                            prefix + "PUT path=/clusters/prod/volumes/db?wait=5s status=200 code=-",
                                            prefix
                                                    + "DELETE path=/clusters/prod/volumes/db?force=true status=403 code=forbidden",
                                            "null: caller=- role=- from=127.0.0.1 method=GET path=/bug status=401 code=unauthenticated"));
        } finally {
            audit.detachAppender(appender);
            audit.setLevel(null);
        }
    }

    private HttpReply ask(String request, String token) {
        return RawConnection.ask(server.uri(), request, "", "Authorization: Bearer " + token);
    }
}
