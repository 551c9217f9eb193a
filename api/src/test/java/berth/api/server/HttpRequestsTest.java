package berth.api.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.api.ApiServer;
import berth.api.testing.EchoResource;
import berth.api.testing.HttpReply;
import berth.api.testing.RawConnection;
import berth.api.testing.TestServers;
import berth.io.StartupException;
import java.net.InetSocketAddress;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpRequestsTest {
    private static final String DB = "/clusters/c/volumes/db";
    private static final ApiServer SERVER = TestServers.start(TestServers.settings(null), new EchoResource());

    @AfterAll
    static void stop() {
        SERVER.close();
    }

    @Test
    void answersHaveTimesAsTextAndNoNulls() {
        HttpReply reply = ask("GET " + DB, "", "Accept: text/html");
        assertThat(reply.text()).isEqualTo("{\"volume\":\"db\",\"waitMillis\":0,\"at\":\"1970-01-01T00:00:00Z\"}\n");
        assertThat(reply.headers().get("Content-Type")).isEqualTo("application/json");
    }

    @ParameterizedTest
    @ValueSource(strings = {"db[0]", "db%5B0%5D", "db%5b0]"})
    void bracketsMayBeRawOrEncoded(String spelling) {
        assertThat(ask("GET /clusters/c/volumes/" + spelling, "")
                        .assertOk()
                        .path("volume")
                        .asText())
                .isEqualTo("db[0]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "db;old", "a%20b", "a%2Fb", "%2e%2e", "..", "a%00", "a%", "a%zz", "%ff", "{x}", "a|b", "é", "a\\b"
            })
    void anOddNameIsMalformed(String name) {
        ask("GET /clusters/c/volumes/" + name, "").assertProblem(400, "malformed");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Content-Type: application/x-www-form-urlencoded",
                "Content-Type: text/plain; charset=nonsense",
                "Content-Type: ;;/",
                "X-No-Content-Type: at all"
            })
    void theBodyIsJsonWhateverItsType(String header) {
        assertThat(ask("PUT " + DB, "\uFEFF{\"text\": \"é+%41\"}\r\n", header)
                        .assertOk()
                        .path("text")
                        .asText())
                .isEqualTo("é+%41");
    }

    @ParameterizedTest
    @CsvSource({"'', 30000", "?wait=0s, 0", "?wait=10m, 600000", "?wait=1m30s&, 90000"})
    void aChangeIsToldItsWait(String query, long millis) {
        assertThat(ask("PUT " + DB + query, "").assertOk().path("waitMillis").asLong())
                .isEqualTo(millis);
    }

    @ParameterizedTest
    @CsvSource({
        "PUT, ?wait=soon, wait \"soon\"",
        "PUT, ?wait=, wait \"\"",
        "PUT, ?wait=%zz, wait",
        "PUT, ?wait=601s, at most 10m",
        "PUT, ?wait=1s&wait=2s, more than once",
        "PUT, ?wiat=1s, Did you mean \"wait\"?",
        "GET, ?wait=1s, takes none",
        "DELETE, ?force=yes, force \"yes\"",
        "DELETE, ?force, Write force=true",
        "DELETE, /, slash"
    })
    void aMistakeAfterTheNameIsNamed(String verb, String rest, String detail) {
        ask(verb + " " + DB + rest, "").assertProblem(400, "malformed", detail);
    }

    @Test
    void optionsInTheBodyOfARouteThatHasNoneAreNotIgnored() {
        ask("DELETE " + DB, "{\"force\": true}").assertProblem(400, "malformed", "query");
        assertThat(ask("DELETE " + DB, "{}").assertOk().path("text").asText()).isEqualTo("asked");
    }

    @Test
    void theBodyLimitIsExact() {
        String largest = "{}" + " ".repeat(ServerLimits.BODY_BYTES - 2);
        ask("PUT " + DB, largest).assertOk();
        ask("PUT " + DB, largest + " ").assertProblem(413, "too-large", "256 KiB");
    }

    @Test
    void aChunkedBodyIsLimitedTooAndItsConnectionLivesOn() {
        try (RawConnection connection = new RawConnection(SERVER.uri())) {
            connection
                    .write("PUT " + DB + " HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n")
                    .write(("10000\r\n" + " ".repeat(0x10000) + "\r\n").repeat(64) + "0\r\n\r\n")
                    .reply()
                    .assertProblem(413, "too-large");
            connection.request("GET " + DB, "").reply().assertOk();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "HTTP/1.1|Host: localhost|Expect: 100-continue|Content-Length: 300000||, 413, too-large",
        "HTTP/1.1|Host: localhost|Content-Length: 99999999999||, 413, too-large",
        "HTTP/1.1|Host: localhost|Content-Length: lots||, 400, malformed",
        "HTTP/1.1|Host: localhost|Transfer-Encoding: chunked||zz|, 400, malformed",
        "HTTP/1.1||, 400, malformed",
        "HTTP/7.0|Host: localhost||, 400, malformed"
    })
    void brokenHttpGetsAProblemDocument(String rest, int status, String code) {
        try (RawConnection connection = new RawConnection(SERVER.uri())) {
            connection
                    .write("PUT " + DB + " " + rest.replace("|", "\r\n"))
                    .reply()
                    .assertProblem(status, code);
        }
    }

    @Test
    void soDoTheServersOwnRefusals() {
        ask("GET /nothing", "").assertProblem(404, "not-found", "/docs");
        ask("DELETE /clusters/c/volumes/" + "x".repeat(9000), "").assertProblem(414, "too-large");
        ask("GET " + DB, "", "X-Padding: " + "x".repeat(9000)).assertProblem(431, "too-large");
        for (String verb : new String[] {"POST", "PATCH", "TRACE", "BREW"}) {
            HttpReply reply = ask(verb + " " + DB, "").assertProblem(405, "method-not-allowed");
            assertThat(reply.headers().get("Allow")).contains("GET", "PUT", "DELETE");
        }
    }

    @ParameterizedTest
    @MethodSource("refusedRequests")
    void aRefusalSaysThatItsConnectionEndsOrServesTheNextRequest(String request) {
        try (RawConnection connection = new RawConnection(SERVER.uri())) {
            HttpReply refusal = connection.write(request.replace("|", "\r\n")).reply();
            assertThat(refusal.status()).isGreaterThanOrEqualTo(400);
            if (!refusal.headers().contains("Connection", "close")) {
                connection.request("GET " + DB, "").reply().assertOk();
            }
        }
    }

    static Stream<String> refusedRequests() {
        String version = " HTTP/1.1|Host: localhost|";
        String body = "Content-Length: 2||{}";
        Stream<String> paths = Stream.of("%00", "%2Fb", "%zz", "%ff", " b", "/../../../../..", "x".repeat(9000))
                .map(odd -> "PUT " + DB + odd + version + body);
        Stream<String> headers = Stream.of(
                        "X-Padding: " + "x".repeat(9000) + "||",
                        "Content-Length: lots||",
                        "Content-Length: 99999999999||",
                        "Expect: 100-continue|Content-Length: 300000||",
                        "Expect: a-miracle|" + body,
                        "Transfer-Encoding: chunked||zz|",
                        "Origin: http://elsewhere.example|" + body,
                        "Origin: http://elsewhere.example|Expect: 100-continue|Content-Length: 2||")
                .map(odd -> "PUT " + DB + version + odd);
        Stream<String> others = Stream.of(
                "PUT " + DB + " HTTP/7.0|Host: localhost||",
                "PUT " + DB + " HTTP/1.1||",
                "PUT /nothing" + version + body,
                "GET /bug" + version + "|");
        return Stream.of(paths, headers, others).flatMap(each -> each);
    }

    @Test
    void aBugShowsNothingOfItself() {
        assertThat(ask("GET /bug", "").assertProblem(500, "internal").text()).doesNotContain("internal detail");
    }

    @Test
    void aTakenPortIsOneLine() {
        InetSocketAddress taken =
                new InetSocketAddress("127.0.0.1", SERVER.uri().getPort());
        assertThatThrownBy(() -> TestServers.start(new ApiSettings(taken, null, null, null), new EchoResource()))
                .isInstanceOf(StartupException.class)
                .hasMessageContainingAll("127.0.0.1:" + taken.getPort(), "--listen");
    }

    private static HttpReply ask(String request, String body, String... headers) {
        return RawConnection.ask(SERVER.uri(), request, body, headers);
    }
}
