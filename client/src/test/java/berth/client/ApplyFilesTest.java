package berth.client;

import static berth.client.CannedApi.json;
import static org.assertj.core.api.Assertions.assertThat;

import berth.client.CannedApi.Outcome;
import berth.client.CannedApi.Request;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** {@code volume apply} with folders, classes and namespaces. */
class ApplyFilesTest {
    private static final String CLAIM_AND_CLASS = """
            kind: PersistentVolumeClaim
            metadata: {name: data, namespace: shop}
            spec: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 1Ki}}}
            ---
            {kind: StorageClass, metadata: {name: fast}, provisioner: san, parameters: {pool: ssd}}
            """;

    @RegisterExtension
    final CannedApi api = new CannedApi();

    @TempDir
    Path folder;

    @Test
    void aFolderIsReadInTheOrderOfItsNames() throws IOException {
        file("c.YML", "{id: c, plugin: p}");
        file("a.hcl", "id = \"a\"\nplugin_id = \"p\"");
        file("b/deep.json", "{\"id\": \"b\", \"plugin\": \"p\"}");
        file("README.md", "# Volumes");
        file(".draft.yaml", "{id: draft, plugin: p}");
        file(".git/x.json", "{\"id\": \"x\", \"plugin\": \"p\"}");

        Outcome flat = api.run("volume apply --dry-run --json " + folder);
        assertThat(ids(flat)).containsExactly("a", "c");
        assertThat(flat.err()).contains("Passed over " + folder.resolve("README.md") + " and 1 more", "--recursive");
        assertThat(ids(api.run("volume apply --dry-run --json --recursive " + folder)))
                .containsExactly("a", "b", "c");
    }

    @Test
    void aFolderThatCannotBeReadWholeAppliesNothing() throws IOException {
        assertThat(api.run("volume apply " + folder).err()).contains(folder + " has no volume file");

        Path volume = file("a.yaml", "{id: a, plugin: p}");
        Path link = Files.createSymbolicLink(folder.resolve("b.yaml"), folder.resolve("gone"));
        assertThat(api.run("volume apply " + folder).err()).startsWith("berth: Cannot read " + link);

        Files.delete(link);
        Files.createSymbolicLink(folder.resolve("loop"), folder);
        assertThat(api.run("volume apply --recursive " + folder).err()).contains("over 16 levels");

        try (RandomAccessFile sparse = new RandomAccessFile(volume.toFile(), "rw")) {
            sparse.setLength((64 << 20) + 1);
        }
        assertThat(api.run("volume apply " + folder).err()).contains("over 64 MiB");
        assertThat(api.requests).isEmpty();
    }

    @Test
    void aClashBetweenFilesIsRefusedBeforeAnythingIsSent() throws IOException {
        file("a.yaml", "{id: a, plugin: p, externalId: disk}");
        file("b.yaml", "{id: b, plugin: p, externalId: disk}");
        for (String mode : List.of("", "--dry-run ", "--diff ")) {
            Outcome outcome = api.run("volume apply " + mode + folder);
            assertThat(outcome.exit()).isEqualTo(1);
            assertThat(outcome.err()).contains("a.yaml:1", "b.yaml:1", "external ID");
        }
        assertThat(api.requests).isEmpty();
    }

    @Test
    void classesGoFirstAndADryRunPrintsOnlyVolumes() throws IOException {
        Path claim = file("claim.yaml", CLAIM_AND_CLASS);
        assertThat(json(api.run("volume apply --classes --dry-run --json " + claim)
                        .out()))
                .isEqualTo(json("""
                [{id: 'data', class: 'fast', plugin: 'san', parameters: {pool: 'ssd'}, capacity: {min: 1024},
                  capabilities: [{accessMode: 'single-node-writer', accessType: 'mount'}]}]"""));

        api.on("PUT /classes/fast", 200, "{}");
        api.on("PUT /volumes/data", 200, "{state: 'ready'}");
        assertThat(api.run("volume apply --classes " + claim).out())
                .isEqualTo("Class fast is saved.\nVolume data is ready.\n");
        assertThat(api.changes())
                .extracting(Request::line)
                .containsExactly("PUT /classes/fast?wait=30s", "PUT /volumes/data?wait=30s");
        assertThat(json(api.changes().get(0).body())).isEqualTo(json("{plugin: 'san', parameters: {pool: 'ssd'}}"));
    }

    @Test
    void noVolumeIsMadeFromAClassThatWasRefused() throws IOException {
        api.on("PUT /classes/fast", 422, "{code: 'no-secret-key', detail: 'No key.'}");
        api.on("PUT /volumes/other", 200, "{state: 'ready'}");
        Outcome outcome = api.run(
                "volume apply --classes " + file("claim.yaml", CLAIM_AND_CLASS + "---\n{id: other, plugin: p}"));
        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(outcome.err()).contains("claim.yaml:5: class fast: No key.", "data: Not applied");
        assertThat(outcome.out()).isEqualTo("Volume other is ready.\n");
        assertThat(api.changes()).hasSize(2);
    }

    @Test
    void aLaterCommandDoesNotTakeTheVolumeOfAnotherNamespace() throws IOException {
        Path claim = file("claim.yaml", CLAIM_AND_CLASS);
        api.on("PUT /volumes/data", 200, "{}");
        api.run("volume apply " + claim);
        assertThat(json(api.changes().get(0).body()).path("labels")).isEqualTo(json("{'apply.namespace': 'shop'}"));

        api.on("GET /volumes/data", 200, "{labels: {team: 'a'}}");
        assertThat(api.run("volume apply " + claim).exit()).isZero();
        assertThat(json(api.changes().get(1).body()).has("labels")).isFalse();

        api.on("GET /volumes/data", 200, "{labels: {'apply.namespace': 'blog'}}");
        Outcome outcome = api.run("volume apply " + claim);
        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(outcome.err()).contains("\"blog\"", "\"shop\"");
        assertThat(api.changes()).hasSize(2);
    }

    @Test
    void optionsThatMakeNoSenseAreAUsageError() {
        assertThat(api.run("volume apply --dry-run --diff -").exit()).isEqualTo(2);
        assertThat(api.run("volume apply --prefix-namespace volume -").err()).contains("\"volumes\"");
        assertThat(CannedApi.runAlone("volume", "apply", "--dry-run", "").exit())
                .isEqualTo(2);
    }

    private static List<String> ids(Outcome dryRun) {
        return json(dryRun.out()).findValuesAsText("id");
    }

    private Path file(String name, String content) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), content);
    }
}
