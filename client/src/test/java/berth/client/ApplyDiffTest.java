package berth.client;

import static berth.client.CannedApi.json;
import static org.assertj.core.api.Assertions.assertThat;

import berth.client.CannedApi.Outcome;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How {@code volume apply --diff} words its findings. An integration test checks them against a real API. */
class ApplyDiffTest {
    private static final String STORED = """
            {id: 'db', plugin: 'p', name: 'db-1', externalId: 'disk', state: 'ready', capacityBytes: 2048,
             capacity: {min: 2048}, capabilities: [{accessMode: 'single-node-writer', accessType: 'mount'}],
             fsType: 'xfs', mountFlags: ['ro', 'pass=***'], context: {at: 'x'}, secrets: {key: '***'},
             labels: {team: 'a'}, protected: false}""";

    @RegisterExtension
    final CannedApi api = new CannedApi();

    @TempDir
    Path folder;

    @BeforeEach
    void answer() {
        api.on("GET /volumes/db", 200, STORED);
        api.on("GET /plugins/p", 200, "{name: 'p', controller: {capabilities: ['CREATE_DELETE_VOLUME', 'OFFLINE']}}");
    }

    @AfterEach
    void nothingWasChanged() {
        assertThat(api.changes()).isEmpty();
    }

    @Test
    void whatIsOmittedOrMaskedIsKept() throws IOException {
        assertThat(diff("{id: db, plugin: p}").out()).isEqualTo("No differences: 1 unchanged.\n");
        assertThat(diff(STORED).out()).isEqualTo("No differences: 1 unchanged.\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            secrets: {key: hunter2}        | ? secrets.key: unknown.
            mountFlags: [ro, pass=hunter2] | ? mountFlags: unknown.
            context: {at: y}               | ? context.at: unknown.
            """)
    void whatCannotBeComparedIsUnknown(String field, String line) throws IOException {
        Outcome outcome = diff("{id: db, plugin: p, " + field + "}");
        assertThat(outcome.exit()).isZero();
        assertThat(outcome.out()).contains(line).endsWith("\n1 unknown.\n").doesNotContain("hunter2", "No differences");
    }

    @Test
    void changesAndRefusalsAreListedByField() throws IOException {
        Outcome outcome = diff("""
                - {id: db, plugin: p, capacity: {min: 2049}, fsType: ext4, labels: {tier: b}, secrets: {other: hunter2}}
                - {id: new, plugin: p, secrets: {key: hunter2}}
                """);
        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(outcome.out().replace(folder + "/", "")).isEqualTo("""
                volume db: refused (v.yaml:1)
                  ~ capacity.min: 2KiB -> 2049
                  ! fsType: xfs -> ext4 is refused. It cannot change once the volume exists.
                  + secrets.other: ***
                  + labels.tier: b
                  - secrets.key: ***
                  - labels.team: a
                volume new: create (v.yaml:2)
                  + plugin: p
                  + capabilities: [single-node-writer]
                  + secrets.key: ***
                1 to create, 1 refused.
                """);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            attachments: [{name: a, node: n1, state: attached}] | capacity: {min: 4096}     | on node n1 holds
            state: creating                                     | capacity: {min: 4096}     | still being created
            state: deleting                                     | fsType: xfs               | being deleted
            state: ready                                        | mutableParameters: {a: b} | MODIFY_VOLUME
            """)
    void theVolumesStateAndItsDriverCount(String stored, String asked, String reason) throws IOException {
        ObjectNode patch = (ObjectNode) json("{" + stored.replaceAll(": (\\w+)", ": '$1'") + "}");
        api.on("GET /volumes/db", 200, ((ObjectNode) json(STORED)).setAll(patch).toString());
        Outcome outcome = diff("{id: db, plugin: p, " + asked + "}");
        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(outcome.out()).contains(reason);
    }

    @Test
    void anApiThatFailsGivesNoVerdict() throws IOException {
        api.on("GET /volumes/other", 503, "{code: 'unavailable', detail: 'Temporal is away.'}");
        assertThat(diff("[{id: db, plugin: p}, {id: other, plugin: p}]"))
                .isEqualTo(new Outcome(1, "", "berth: Temporal is away.\n"));
    }

    private Outcome diff(String volumes) throws IOException {
        return api.run("volume apply --diff " + Files.writeString(folder.resolve("v.yaml"), volumes));
    }
}
