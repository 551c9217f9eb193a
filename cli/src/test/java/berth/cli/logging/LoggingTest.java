package berth.cli.logging;

import static org.assertj.core.api.Assertions.assertThat;

import berth.testkit.stack.RawRestClient;
import com.fasterxml.jackson.databind.JsonNode;
import io.grpc.Status;
import io.temporal.failure.ApplicationFailure;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

class LoggingTest {
    private static final Logger BERTH = LoggerFactory.getLogger("berth.example");
    private static final Logger SDK = LoggerFactory.getLogger("io.temporal.internal.worker.Poller");

    private final PrintStream realErr = System.err;
    private final ByteArrayOutputStream written = new ByteArrayOutputStream();

    @BeforeEach
    void capture() {
        System.setErr(new PrintStream(written, true, StandardCharsets.UTF_8));
    }

    @AfterEach
    void restore() {
        System.setErr(realErr);
        MDC.clear();
        Logging.start(LogFormat.TEXT, LogLevel.WARN, Map.of());
    }

    @Test
    void everyJsonLineHasClusterVolumeAndNode() {
        Logging.start(LogFormat.JSON, LogLevel.INFO, Map.of("cluster", "prod"));
        BERTH.info("first");
        MDC.put("volume", "db");
        MDC.put("node", "n1");
        BERTH.error("a \"quote\"\nand a line", new IllegalStateException("a bug"));

        List<JsonNode> lines = lines().stream().map(RawRestClient::parse).toList();
        assertThat(lines)
                .extracting(line -> line.get("cluster") + " " + line.get("volume") + " " + line.get("node"))
                .containsExactly("\"prod\" null null", "\"prod\" \"db\" \"n1\"");
        assertThat(lines.get(1).get("message").asText()).isEqualTo("a \"quote\"\nand a line");
        assertThat(lines.get(1).get("stackTrace").asText()).contains("IllegalStateException: a bug");
    }

    @Test
    void aDriversMessageStaysOnItsTextLine() {
        Logging.start(LogFormat.TEXT, LogLevel.INFO, Map.of("cluster", "prod", "node", "n1"));
        BERTH.warn("The driver said: {}", "no\n\u001b[2Jspace");

        assertThat(lines())
                .singleElement()
                .asString()
                .endsWith("WARN  cluster=prod node=n1 The driver said: no [2Jspace");
    }

    @Test
    void anOutageIsOneSentenceAndABugKeepsItsStackTrace() {
        Logging.start(LogFormat.TEXT, LogLevel.INFO, Map.of());
        for (int poller = 0; poller < 20; poller++) {
            SDK.warn(
                    "Failure in poller thread",
                    Status.UNAVAILABLE.withDescription("io exception").asRuntimeException());
        }
        SDK.warn("Activity failure", ApplicationFailure.newFailure("NodeStageVolume of db on n1: no", "INTERNAL"));
        assertThat(lines()).singleElement().asString().contains("Temporal does not answer (UNAVAILABLE: io exception)");

        SDK.warn("Workflow task failure", new NullPointerException());
        assertThat(lines()).anyMatch(line -> line.contains("at berth.cli.logging.LoggingTest"));
    }

    @Test
    void aPollThatIsRejectedIsAnErrorUnlessItsWorkerIsStopping() {
        Logging.start(LogFormat.TEXT, LogLevel.INFO, Map.of());
        String rejected =
                "Task MultiThreadedPoller$PollLoopTask@1 rejected from ThreadPoolExecutor@2[%s, pool size = 7]";

        SDK.error("uncaught exception", new RejectedExecutionException(rejected.formatted("Shutting down")));
        assertThat(lines()).isEmpty();

        SDK.error("uncaught exception", new RejectedExecutionException(rejected.formatted("Running")));
        assertThat(lines()).anyMatch(line -> line.contains("uncaught exception"));
    }

    @Test
    void anOutageThatLastsIsToldAgainEachMinute() {
        ConnectionNoise noise = new ConnectionNoise();
        Instant start = Instant.parse("2030-01-01T00:00:00Z");
        Throwable away = Status.UNAVAILABLE.asRuntimeException();

        assertThat(List.of(0, 59, 60, 61, 120))
                .filteredOn(second -> noise.reduce(new LogLine(
                                start.plusSeconds(second), "WARN", SDK.getName(), "", new TreeMap<>(), away))
                        .isPresent())
                .containsExactly(0, 60, 120);
    }

    @Test
    void librariesNeverLogAtDebug() {
        Logging.start(LogFormat.TEXT, LogLevel.DEBUG, Map.of());
        LoggerFactory.getLogger("org.eclipse.jetty.server").debug("Authorization: Bearer x");
        BERTH.debug("ours");

        assertThat(lines()).singleElement().asString().endsWith("ours");
    }

    private List<String> lines() {
        return written.toString(StandardCharsets.UTF_8).lines().toList();
    }
}
