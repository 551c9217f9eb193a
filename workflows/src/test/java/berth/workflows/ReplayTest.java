package berth.workflows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.workflows.protocol.Payloads;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.common.WorkflowExecutionHistory;
import io.temporal.testing.TestEnvironmentOptions;
import io.temporal.testing.TestWorkflowEnvironment;
import io.temporal.worker.Worker;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Histories that a real server recorded, one folder for each version. None is ever changed or removed. */
class ReplayTest {
    private static TestWorkflowEnvironment temporal;
    private static Worker worker;

    @BeforeAll
    static void register() {
        temporal = TestWorkflowEnvironment.newInstance(TestEnvironmentOptions.newBuilder()
                .setWorkflowClientOptions(WorkflowClientOptions.newBuilder()
                        .setDataConverter(Payloads.CONVERTER)
                        .build())
                .build());
        worker = temporal.newWorker("replay");
        Workflows.register(worker, finished -> {});
    }

    @AfterAll
    static void stop() {
        temporal.close();
    }

    @ParameterizedTest
    @MethodSource("histories")
    void replays(Path file) {
        assertThatCode(() -> worker.replayWorkflowExecution(read(file))).doesNotThrowAnyException();
    }

    @Test
    void everyWorkflowTypeHasAHistory() throws IOException {
        assertThat(histories().stream()
                        .map(file -> read(file)
                                .getEvents()
                                .get(0)
                                .getWorkflowExecutionStartedEventAttributes()
                                .getWorkflowType()
                                .getName())
                        .distinct())
                .containsExactlyInAnyOrder(
                        "Volume",
                        "Node",
                        "Plugin",
                        "Cluster",
                        "Owner",
                        "Snapshot",
                        "ExternalId",
                        "Audit",
                        "AuditTurn",
                        "VolumeStats",
                        "StorageCapacity",
                        "ForeignVolumes");
    }

    @Test
    void aHistoryThatTheCodeWouldNotHaveWrittenIsNoticed() throws IOException {
        Path file = histories().stream()
                .filter(each -> each.endsWith("volume-whole-life.json.gz"))
                .findFirst()
                .orElseThrow();
        String other = text(file).replace("\"ControllerUnpublishVolume\"", "\"NodeUnstageVolume\"");
        assertThatThrownBy(() -> worker.replayWorkflowExecution(WorkflowExecutionHistory.fromJson(other)))
                .hasStackTraceContaining("TMPRL1100");
    }

    static List<Path> histories() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("src/test/resources/histories"))) {
            return files.filter(Files::isRegularFile).sorted().toList();
        }
    }

    private static WorkflowExecutionHistory read(Path file) {
        return WorkflowExecutionHistory.fromJson(text(file));
    }

    private static String text(Path file) {
        try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
