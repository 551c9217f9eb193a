package berth.client;

import static berth.client.CannedApi.json;
import static org.assertj.core.api.Assertions.assertThat;

import berth.client.CannedApi.Outcome;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How commands show what the hosts and the storage have reported. */
class ConditionsTest {
    private static final String DEAD =
            "condition: {abnormal: true, message: 'It is dead.', since: '2026-01-02T03:04:05Z'}";
    private static final String RESTORED = "restoredAt: '2026-01-01T00:00:00Z'";

    @RegisterExtension
    final CannedApi api = new CannedApi();

    @ParameterizedTest
    @ValueSource(strings = {"volume list", "volume status db", "attachment list", "explain db"})
    void anAbnormalConditionIsShown(String command) {
        serve("state: 'attached', " + DEAD, DEAD);
        assertThat(api.run(command).out()).contains("abnormal since 2026-01-02T03:04:05Z: It is dead.");

        String normal = "condition: {abnormal: false, message: 'Fine.'}";
        serve("state: 'attached', " + normal, normal);
        assertThat(api.run(command).out()).doesNotContainIgnoringCase("condition");
    }

    @ParameterizedTest
    @ValueSource(strings = {"volume status db", "attachment list", "explain db"})
    void aRestoredMountIsShown(String command) {
        serve("state: 'attached', " + RESTORED, "state: 'ready'");
        assertThat(api.run(command).out()).containsIgnoringCase("restored").contains("2026-01-01T00:00:00Z");
    }

    @Test
    void explainHasRemediesForAnAbnormalAndARestoredMount() {
        serve("state: 'attached', " + DEAD, DEAD);
        assertThat(remedies("command")).anyMatch(each -> each.startsWith("berth detach db --name a --uid u"));

        serve("state: 'attached', " + RESTORED, "state: 'ready'");
        assertThat(remedies("advice")).singleElement().asString().contains("Restart");
    }

    @Test
    void aDetachUnderAWorkloadIsNeverToldToForce() {
        serve("state: 'detaching', waitingFor: 'workload', reason: 'Process 7 (pg) uses it.'", "state: 'ready'");
        assertThat(remedies("command")).containsExactly("kill PID", "berth node fence n1 --api " + api.address());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ['ebs', 'nfs'] | No differences were found in the storage of plugins ebs, nfs.
            []             | Nothing was compared
            null           | The API reports no findings, but is too old to say
            """)
    void gcSpeaksOnlyOfWhatItCompared(String compared, String said) {
        api.on("POST /gc", 200, "{findings: [], compared: " + compared + "}");
        Outcome outcome = api.run("gc");
        assertThat(outcome.exit()).isZero();
        assertThat(outcome.out()).startsWith(said);
    }

    private List<String> remedies(String field) {
        return json(api.run("explain db --json").out()).get("remedies").findValuesAsText(field);
    }

    private void serve(String attachmentFields, String volumeFields) {
        String attachment = "{volume: 'db', name: 'a', uid: 'u', node: 'n1', " + attachmentFields + "}";
        String volume = "{id: 'db', plugin: 'p', attachments: [" + attachment + "], " + volumeFields + "}";
        api.on("GET /volumes/db", 200, volume);
        api.on("GET /volumes", 200, "{items: [{id: 'other'}, " + volume + "]}");
        api.on("GET /attachments", 200, "{items: [" + attachment + "]}");
    }
}
