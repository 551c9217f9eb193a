package berth.cli.recording;

import berth.temporal.SearchAttributeSetup;
import berth.testkit.os.Folders;
import berth.testkit.stack.TemporalServer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowExecutionMetadata;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Workflow histories as gzipped JSON, without anything that names the machine that recorded them. */
public final class HistoryFiles {
    /** Where stacks save every run, relative to the project's root. */
    public static final String RECORDED = "cli/target/histories";

    /** Where the replay test finds histories, relative to the project's root. */
    public static final String KEPT = "workflows/src/test/resources/histories";

    private static final ObjectMapper JSON = new ObjectMapper();

    /** The host in a worker's identity, which is {@code PID@HOST}. */
    private static final Pattern HOST = Pattern.compile("(?<=\\d@)"
            + Pattern.quote(Folders.read(Path.of("/proc/sys/kernel/hostname")).strip()));

    private HistoryFiles() {}

    /** Saves each run that the server knows, whether it is open, continued, completed or terminated. */
    public static void saveEveryRun(TemporalServer temporal, Path folder) {
        temporal.start();
        WorkflowServiceStubs service = WorkflowServiceStubs.newServiceStubs(WorkflowServiceStubsOptions.newBuilder()
                .setTarget(temporal.address())
                .build());
        try {
            WorkflowClient client = WorkflowClient.newInstance(service);
            for (WorkflowExecutionMetadata run : client.listExecutions(
                            "WorkflowType != '" + SearchAttributeSetup.LOCK + "'")
                    .toList()) {
                String workflowId = run.getExecution().getWorkflowId();
                String runId = run.getExecution().getRunId();
                String name = run.getWorkflowType() + "-" + runId + ".json.gz";
                write(
                        folder.resolve(name),
                        JSON.readTree(client.fetchHistory(workflowId, runId).toJson(false)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            service.shutdownNow();
        }
    }

    public static void write(Path file, JsonNode history) {
        dropTermination(history);
        scrub(history);
        Folders.create(file.getParent());
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
            out.write(withoutHost(history.toString()).getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static JsonNode read(Path file) {
        try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
            return JSON.readTree(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Latin-1 maps each byte to one character, so any payload can be edited as text and encoded again. */
    static String text(JsonNode payload) {
        return new String(Base64.getDecoder().decode(payload.path("data").asText()), StandardCharsets.ISO_8859_1);
    }

    /** The SDK cannot replay this event, which no worker ever receives. */
    private static void dropTermination(JsonNode history) {
        ((ArrayNode) history.get("events")).removeIf(event -> event.has("workflowExecutionTerminatedEventAttributes"));
    }

    /** Replay reads neither identities nor the names of sticky queues. In payloads, workers stay distinct by PID. */
    private static void scrub(JsonNode history) {
        history.findParents("identity").forEach(parent -> ((ObjectNode) parent).remove("identity"));
        history.findParents("normalName").forEach(sticky -> ((ObjectNode) sticky).put("name", "sticky"));
        for (JsonNode payload : history.findParents("data")) {
            byte[] data = withoutHost(text(payload)).getBytes(StandardCharsets.ISO_8859_1);
            ((ObjectNode) payload).put("data", Base64.getEncoder().encodeToString(data));
        }
    }

    private static String withoutHost(String text) {
        return HOST.matcher(text).replaceAll("host");
    }
}
