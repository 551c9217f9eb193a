package berth.client;

import static berth.client.CannedApi.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import berth.client.CannedApi.Outcome;
import berth.client.CannedApi.Request;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class VolumeCommandsTest {
    private static final String THREE_VOLUMES = "[{id: a, plugin: p}, {id: b, plugin: p}, {id: c, plugin: p}]";

    @RegisterExtension
    final CannedApi api = new CannedApi();

    @TempDir
    Path folder;

    @Test
    void createSendsEveryField() throws IOException {
        api.on("PUT /volumes/db", 200, "{state: 'ready', capacityBytes: 10737418240, warnings: ['Mind this.']}");
        Outcome outcome = runWithInput(
                "from stdin\n",
                "volume create db --plugin p --size 10GiB --max-size 20GB --name n --fs-type xfs --mount-group 7"
                        + " --access-mode multi-node-reader-only --access-mode single-node-writer:block"
                        + " --parameter a=1 --mutable-parameter iops=9 --mount-flag noatime --from-snapshot s"
                        + " --topology zone=a,rack=1 --topology zone=b --preferred-topology zone=b --secrets-ref r --label team=a"
                        + " --secret-file one=- --secret-file two=" + file("key", "\uFEFFa\nb\r\n")
                        + " --mount-flags-file " + file("flags", "password=x\r\n\r\n"));
        assertThat(outcome.out()).isEqualTo("Volume db is ready (10GiB).\n");
        assertThat(outcome.err()).contains("warning: Mind this.");
        assertThat(sent()).isEqualTo(json("""
                {plugin: 'p', capacity: {min: 10737418240, max: 20000000000}, name: 'n', fsType: 'xfs', mountGroup: '7',
                 capabilities: [{accessMode: 'multi-node-reader-only', accessType: 'mount'},
                                {accessMode: 'single-node-writer', accessType: 'block'}],
                 parameters: {a: '1'}, mutableParameters: {iops: '9'}, mountFlags: ['noatime', 'password=x'],
                 source: {snapshot: 's'}, labels: {team: 'a'}, secretsRef: 'r', secrets: {one: 'from stdin', two: 'a\\nb'},
                 topology: {required: [{zone: 'a', rack: '1'}, {zone: 'b'}], preferred: [{zone: 'b'}]}}"""));
    }

    @Test
    void registerSendsTheExternalIdAndContext() {
        api.on("PUT /volumes/db", 200, "{}");
        api.run("volume register db --plugin p --external-id x#1 --context server=nås --block");
        assertThat(sent()).isEqualTo(json("""
                {plugin: 'p', externalId: 'x#1', context: {server: 'nås'},
                 capabilities: [{accessMode: 'single-node-writer', accessType: 'block'}]}"""));
    }

    @Test
    void aSecretTypedInPlaceOfItsFileIsNotRepeated() {
        Outcome outcome = api.run("volume create db --plugin p --secret-file key=hunter2");
        assertThat(outcome)
                .isEqualTo(
                        new Outcome(1, "", "berth: Cannot read the file of secret \"key\": no such file or folder.\n"));
    }

    @Test
    void growChangesTheSizeAlone() {
        api.on("GET /volumes/db", 200, "{plugin: 'p', capacity: {min: 1, max: 2048}, novel: 1, attachments: [{}]}");
        api.on("PUT /volumes/db", 200, "{}");
        assertThat(api.run("volume grow db --size 3KiB").err()).contains("at most 2KiB", "--max-size");
        assertThat(api.run("volume grow db --size 2KiB").exit()).isZero();
        assertThat(sent()).isEqualTo(json("{plugin: 'p', capacity: {min: 2048, max: 2048}, novel: 1}"));
    }

    @Test
    void modifyKeepsWhatItDoesNotName() {
        api.on("GET /volumes/db", 200, "{mutableParameters: {a: '1', b: '1'}, secrets: {user: '***', key: '***'}}");
        api.on("PUT /volumes/db", 200, "{}");
        runWithInput("new", "volume modify db --mutable-parameter b=2 --secret-file key=-");
        assertThat(sent()).isEqualTo(json("{mutableParameters: {a: '1', b: '2'}, secrets: {user: '***', key: 'new'}}"));
    }

    @Test
    void aDryRunMasksSecretsAndNeedsNoServer() {
        Outcome outcome = runWithInput(
                "id = \"db\"\nplugin_id = \"p\"\nnamespace = \"x\"\ncapacity_min = \"1KiB\"\nsecrets { k = \"v\" }",
                "volume apply --dry-run --json -");
        assertThat(json(outcome.out())).isEqualTo(json("""
                [{id: 'db', plugin: 'p', capacity: {min: 1024}, secrets: {k: '***'},
                  capabilities: [{accessMode: 'single-node-writer', accessType: 'mount'}]}]"""));
        assertThat(outcome.err())
                .startsWith("berth: warning: standard input:3: ")
                .contains("The server was not asked");
        assertThat(api.requests).isEmpty();
    }

    @Test
    void applySendsTheSecretsThemselves() throws IOException {
        api.on("PUT /volumes/db", 200, "{}");
        api.run("volume apply " + file("db.yaml", "id: db\nplugin: p\nsecrets: {k: v}"));
        assertThat(sent().path("secrets")).isEqualTo(json("{k: 'v'}"));
    }

    @Test
    void oneMistakeInAnyFileAppliesNothing() throws IOException {
        Path bad = file("bad.yaml", "id: d\nplugn: p\n");
        Outcome outcome = api.run("volume apply " + file("good.yaml", THREE_VOLUMES) + " " + bad);
        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(outcome.err()).startsWith("berth: " + bad + ":2: Unknown key \"plugn\"");
        assertThat(api.run("volume apply " + folder.resolve("absent")).err())
                .startsWith("berth: Cannot read " + folder);
        assertThat(api.requests).isEmpty();
    }

    @Test
    void applyGoesOnAfterOneVolumeIsRefused() throws IOException {
        api.on("PUT /volumes/a", 422, "{code: 'driver-refused', detail: 'No room.'}");
        api.on("PUT /volumes/b", 202, "{state: 'creating'}");
        api.on("PUT /volumes/c", 200, "{state: 'ready'}");
        Outcome outcome = api.run("volume apply " + file("v.yaml", THREE_VOLUMES));
        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(outcome.err()).contains("v.yaml:1: a: No room.", "b is still creating");
        assertThat(outcome.out()).isEqualTo("Volume c is ready.\n");
    }

    @Test
    void applyStopsAtARefusalThatAllWouldMeet() throws IOException {
        api.on("PUT /volumes/a", 503, "{code: 'unavailable', detail: 'Temporal is away.'}");
        Outcome outcome = api.run("volume apply " + file("v.yaml", THREE_VOLUMES));
        assertThat(outcome.err()).contains("2 more to apply");
        assertThat(api.changes()).extracting(Request::line).containsExactly("PUT /volumes/a?wait=30s");
    }

    private JsonNode sent() {
        assertThat(api.changes()).hasSize(1);
        return json(api.changes().get(0).body());
    }

    private Path file(String name, String content) throws IOException {
        return Files.writeString(folder.resolve(name), content);
    }

    private Outcome runWithInput(String input, String line) {
        InputStream original = System.in;
        System.setIn(new ByteArrayInputStream(input.getBytes(UTF_8)));
        try {
            return api.run(line);
        } finally {
            System.setIn(original);
        }
    }
}
