package berth.client;

import static berth.client.CannedApi.json;
import static org.assertj.core.api.Assertions.assertThat;

import berth.client.CannedApi.Outcome;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Commands against answers recorded from a 0.1.0 server, and against what a later server might add to those. */
class OtherVersionsTest {
    private static final String NOVELTY = "{a: [1, 2.5, null, 123456789012345678901234567890], b: null}";

    @RegisterExtension
    final CannedApi api = new CannedApi();

    static Stream<Arguments> reads() {
        return Stream.of(
                Arguments.of("volume status db", "volumes/db", "Size 1MiB Least size 1MiB Access single-node-writer"),
                Arguments.of("volume stats db", "volumes/db/stats", "CONDITION node-1"),
                Arguments.of("node status node-1", "nodes/node-1", "local yes"),
                Arguments.of("plugin status local", "plugins/local", "Healthy nodes 2/2"),
                Arguments.of("plugin capacity local", "plugins/local/capacity", "Available "),
                Arguments.of("snapshot status nightly", "snapshots/nightly", "Volume db Plugin local"),
                Arguments.of("owner status job", "owners/job", "db node-1 node-1"));
    }

    @ParameterizedTest
    @MethodSource("reads")
    void theFirstReleasesAnswersAreRead(String command, String route, String shown) throws IOException {
        assertPrints(command, route, recorded(route), shown);
    }

    @ParameterizedTest
    @MethodSource("reads")
    void unknownFieldsAndStatesAreReadAndPassedOn(String command, String route, String shown) throws IOException {
        assertPrints(command, route, fromALaterServer(recorded(route)), shown);
    }

    @Test
    void explainShowsUnknownStatesAndPassesOnUnknownFields() throws IOException {
        JsonNode volume = fromALaterServer(recorded("volumes/db"));
        JsonNode timeline = fromALaterServer(recorded("volumes/db/timeline"));
        api.on("GET /volumes/db", 200, volume.toString());
        api.on("GET /volumes/db/timeline", 200, timeline.toString());

        assertThat(api.run("explain db").out()).contains("is migrating.", "node-2 is migrating", "NodePublishVolume");
        JsonNode printed = json(api.run("explain db --last 100 --json").out());
        assertThat(printed.get("volume")).isEqualTo(volume);
        assertThat(printed.get("timeline")).isEqualTo(timeline.get("items"));
    }

    @Test
    void anUnknownProblemIsReportedAndPassedOn() {
        String problem = "{status: 409, code: 'volume-migrating', detail: 'Later.', novel: " + NOVELTY + "}";
        api.on("DELETE /volumes/db", 409, problem);
        Outcome outcome = api.run("volume delete db --json");
        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(outcome.err()).isEqualTo("berth: Later.\n");
        assertThat(json(outcome.out())).isEqualTo(json(problem));
    }

    private void assertPrints(String command, String route, JsonNode answer, String shown) {
        api.on("GET /" + route, 200, answer.toString());
        assertThat(api.run(command).out().replaceAll("\\s+", " ")).contains(shown);
        assertThat(json(api.run(command + " --json").out()))
                .isEqualTo(answer.has("items") ? answer.get("items") : answer);
    }

    private static JsonNode recorded(String route) throws IOException {
        return json(Files.readString(Path.of("src/test/resources/answers-0.1.0", route.replace('/', '-') + ".json")));
    }

    /** Gives the answer and the objects in its lists one more field, and a state that this client does not know. */
    private static JsonNode fromALaterServer(JsonNode answer) {
        if (answer instanceof ObjectNode object) {
            for (String list : new String[] {"items", "attachments", "plugins", "capabilities"}) {
                object.path(list).forEach(OtherVersionsTest::fromALaterServer);
            }
            object.put("state", "migrating").set("novel", json(NOVELTY));
        }
        return answer;
    }
}
