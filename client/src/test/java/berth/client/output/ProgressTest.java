package berth.client.output;

import static org.assertj.core.api.Assertions.assertThat;

import berth.client.rest.Json;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class ProgressTest {
    private final StringWriter err = new StringWriter();

    @Test
    void aLogGetsOneLineForEachChange() {
        play(false);
        assertThat(err).hasToString("""
                db: attaching, NodeStageVolume
                db: Busy?[0m.
                db: attaching, NodeStageVolume, attempt 2
                """);
    }

    @Test
    void aTerminalKeepsTheReasonsAndEndsOnAnEmptyLine() {
        play(true);
        assertThat(err.toString()).contains("s db: attaching, NodeStageVolume, attempt 2");
        assertThat(err.toString().replaceAll("[^\n]*\r\033\\[K", "")).isEqualTo("db: Busy?[0m.\n");
    }

    private void play(boolean live) {
        try (Progress progress = new Progress(new PrintWriter(err), "db", live)) {
            progress.tick();
            progress.show(attempt(1));
            progress.show(attempt(1));
            progress.show(attempt(2));
        }
    }

    private static JsonNode attempt(int number) {
        return Json.object()
                .put("state", "attaching")
                .put("step", "NodeStageVolume")
                .put("attempts", number)
                .put("reason", "Busy\033[0m.");
    }
}
