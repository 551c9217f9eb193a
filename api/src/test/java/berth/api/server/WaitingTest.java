package berth.api.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import berth.api.ApiConfiguration;
import berth.api.ApiServer;
import berth.api.testing.EchoResource;
import berth.api.testing.EchoResource.Note;
import berth.api.testing.HttpReply;
import berth.api.testing.RawConnection;
import berth.api.testing.TestServers;
import berth.model.text.InvalidInputException;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WaitingTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final EchoResource resource = new EchoResource();
    private final MeterRegistry metrics = new SimpleMeterRegistry();
    private final List<RawConnection> connections = new ArrayList<>();
    private ApiServer server;

    @AfterEach
    void stop() {
        connections.forEach(RawConnection::close);
        server.close();
    }

    @Test
    void aThousandWaitingRequestsHoldNoThreadAndStarveNobody() {
        start(ServerLimits.STANDARD);
        List<RawConnection> waiting = waitingRequests(1000);

        await().atMost(PATIENCE).until(WaitingTest::noThreadIsInJersey);
        RawConnection.ask(server.uri(), "PUT /clusters/c/volumes/db", "").assertOk();
        resource.release.complete(new Note("done"));
        waiting.forEach(connection ->
                assertThat(connection.reply().assertOk().path("text").asText()).isEqualTo("done"));
    }

    @Test
    void pastTheLimitChangesAreRefusedAndReadsAreNot() {
        start(new ServerLimits(3, 3, PATIENCE, Duration.ZERO));
        List<RawConnection> waiting = waitingRequests(3);

        HttpReply refusal =
                RawConnection.ask(server.uri(), "PUT /slow", "{}").assertProblem(429, "too-many", "3 changes");
        assertThat(refusal.headers().get("Retry-After")).isEqualTo("1");
        RawConnection.ask(server.uri(), "GET /open", "").assertOk();

        resource.release.completeExceptionally(new InvalidInputException("No."));
        waiting.get(1).reply().assertProblem(400, "malformed", "No.");
        awaitNoOpenChange();
        RawConnection.ask(server.uri(), "PUT /clusters/c/volumes/db", "").assertOk();
    }

    @Test
    void callersWhoHangUpGiveTheirRoomBack() {
        start(ServerLimits.STANDARD);
        waitingRequests(5).forEach(RawConnection::reset);

        resource.release.complete(new Note("x".repeat(100_000)));
        awaitNoOpenChange();
    }

    @Test
    void theIdleTimeoutEndsASilentClientButNotAWait() {
        start(new ServerLimits(9, 9, Duration.ofSeconds(1), Duration.ZERO));
        RawConnection waiting = waitingRequests(1).get(0);

        // Begun later, so by the time that this one is cut off the wait has outlasted the timeout too.
        connect()
                .write("PUT /slow HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n{")
                .reply()
                .assertProblem(400, "malformed", "stalled");
        resource.release.complete(new Note("done"));
        waiting.reply().assertOk();
    }

    @Test
    void stoppingTellsThoseWhoWaitToAskAgain() {
        start(new ServerLimits(9, 9, PATIENCE, Duration.ZERO));
        RawConnection waiting = waitingRequests(1).get(0);

        server.close();
        waiting.reply().assertProblem(503, "unavailable", "repeat");
    }

    private void start(ServerLimits limits) {
        server = TestServers.start(new ApiConfiguration(TestServers.settings(null), limits, metrics), resource);
    }

    private List<RawConnection> waitingRequests(int count) {
        for (int i = 0; i < count; i++) {
            connect().request("PUT /slow?wait=10m", "");
        }
        await().atMost(PATIENCE).until(() -> resource.waiting.get() == count);
        return List.copyOf(connections);
    }

    private void awaitNoOpenChange() {
        Gauge open =
                metrics.get("berth.http.open.requests").tag("kind", "change").gauge();
        await().atMost(PATIENCE).until(() -> open.value() == 0);
    }

    private RawConnection connect() {
        connections.add(new RawConnection(server.uri()));
        return connections.get(connections.size() - 1);
    }

    private static boolean noThreadIsInJersey() {
        return Thread.getAllStackTraces().values().stream()
                .flatMap(Arrays::stream)
                .noneMatch(frame -> frame.getClassName().startsWith("org.glassfish.jersey"));
    }
}
