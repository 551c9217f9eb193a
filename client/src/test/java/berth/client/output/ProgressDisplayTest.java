package berth.client.output;

import static org.assertj.core.api.Assertions.assertThat;

import berth.client.rest.ClientJson;
import berth.model.rest.volume.AttachmentJson;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class ProgressDisplayTest {
    private final StringWriter err = new StringWriter();

    @Test
    void aLogGetsOneLineForEachChange() throws IOException {
        play(false);
        assertThat(err).hasToString("""
                db: attaching, NodeStageVolume
                db: Busy?[0m.
                db: attaching, NodeStageVolume, attempt 2
                """);
    }

    @Test
    void aTerminalKeepsTheReasonsAndEndsOnAnEmptyLine() throws IOException {
        play(true);
        assertThat(err.toString()).contains("s db: attaching, NodeStageVolume, attempt 2");
        assertThat(err.toString().replaceAll("[^\n]*\r\033\\[K", "")).isEqualTo("db: Busy?[0m.\n");
    }

    private void play(boolean live) throws IOException {
        try (ProgressDisplay progress = new ProgressDisplay(new PrintWriter(err), "db", live)) {
            progress.tick();
            progress.show(attempt(1));
            progress.show(attempt(1));
            progress.show(attempt(2));
        }
    }

    private static AttachmentJson attempt(int number) throws IOException {
        return ClientJson.read(AttachmentJson.class, """
                {"state": "attaching", "step": "NodeStageVolume", "attempts": %d, "reason": "Busy\\u001b[0m."}""".formatted(number));
    }
}
