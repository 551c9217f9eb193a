package berth.files;

import static berth.files.ReadResult.json;
import static berth.files.ReadResult.read;
import static berth.files.ReadResult.readBytes;
import static berth.files.ReadResult.refusal;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.files.definition.VolumeDefinition;
import berth.files.syntax.FileLimits;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileFormsTest {
    private static final String SMALL = "id: db\nplugin: san\n";

    @ParameterizedTest
    @ValueSource(strings = {SampleFiles.NOMAD_HCL, SampleFiles.NOMAD_JSON, SampleFiles.BERTH_YAML})
    void aFileMeansTheSameHoweverItWasSaved(String clean) {
        List<byte[]> forms = List.of(
                clean.getBytes(UTF_8),
                clean.strip().getBytes(UTF_8),
                ("\n\n# Notes\n" + clean).getBytes(UTF_8),
                clean.replace("\n", "\r\n").getBytes(UTF_8),
                clean.replace("\n", "\r").getBytes(UTF_8),
                ("\uFEFF" + clean).getBytes(UTF_8),
                ("\uFEFF" + clean.replace("\n", "\r\n")).getBytes(UTF_16LE),
                ("\uFEFF" + clean).getBytes(UTF_16BE),
                clean.replace("capacity", "Capacity")
                        .replace("single-node-writer", "SINGLE_NODE_WRITER")
                        .getBytes(UTF_8));
        assertThat(forms)
                .allSatisfy(form ->
                        assertThat(readBytes(null, false, List.of(form)).only()).isEqualTo(json(SampleFiles.ORDERS)));
    }

    @Test
    void protectionIsTrueFalseOrLeftAlone() {
        assertThat(ReadResult.read(SMALL + "protected: True").only().get("protected"))
                .hasToString("true");
        assertThat(ReadResult.read(SMALL + "protected: false").only().get("protected"))
                .hasToString("false");
        assertThat(ReadResult.read(SMALL + "uid: u1").only().has("protected")).isFalse();
        assertThat(ReadResult.refusal(SMALL + "protected: maybe")).contains("true or false");
    }

    @Test
    void aVolumeWithAClassGetsNoDefaultsThatWouldOverrideIt() {
        assertThat(read("""
                id: db
                class: fast
                node: n1
                ownership: {uid: 0, gid: 999, mode: 0770}
                secretsRefs: {provisioner: admin, NodeStage: mounter}
                """).only()).isEqualTo(json("""
                {id: 'db', class: 'fast', node: 'n1', ownership: {uid: 0, gid: 999, mode: '0770'},
                 secretsRefs: {provisioner: 'admin', nodeStage: 'mounter'}}"""));
        assertThat(read("id: db\nclass: fast\nplugin: san").each("/plugin")).containsExactly("san");
        assertThat(refusal("id: db\nnode: n1")).contains("\"plugin\" is missing");
    }

    @ParameterizedTest
    @CsvSource({"770, 0770", "0o750, 0750", "'\"2775\"', 2775", "02775, 2775", "000, 0000"})
    void aModeIsOctalHoweverItIsSpelt(String written, String sent) {
        assertThat(read(SMALL + "ownership: {mode: " + written + "}").each("/ownership/mode"))
                .containsExactly(sent);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ownership: {uid: postgres}     | a:3: uid is "postgres". Write a number
            ownership: {gid: -1}           | a:3: gid is "-1"
            ownership: {uid: 4294967295}   | a:3: uid is "4294967295"
            ownership: {mode: 0789}        | a:3: mode is "0789". Write it in octal
            ownership: {user: 1}           | a:3: Unknown key "user" in ownership
            secretsRefs: {nodeStag: a}     | a:3: Unknown key "nodeStag" in secretsRefs. Did you mean "nodeStage"?
            secretsRefs: {nodeStage: ../a} | a:3: nodeStage "../a" is not a valid name
            class: a/b                     | a:3: class "a/b" is not a valid name
            """)
    void refusesABadOwnerClassOrFolder(String line, String message) {
        assertThat(refusal(SMALL + line)).startsWith(message);
    }

    @Test
    void anotherEncodingIsNamedAsTheCause() {
        for (byte[] bytes : List.of(SampleFiles.BERTH_YAML.getBytes(ISO_8859_1), SMALL.getBytes(UTF_16LE))) {
            assertThatThrownBy(() -> readBytes(null, false, List.of(bytes))).hasMessageContaining("Save it as UTF-8");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[{\"id\": \"a\", \"plugin\": \"p\"}, {\"id\": \"b\", \"plugin\": \"p\"},]",
                "{\"id\": \"a\", \"plugin\": \"p\"}\n{\"id\": \"b\", \"plugin\": \"p\"}",
                "{\"items\": [{\"id\": \"a\", \"plugin\": \"p\", \"state\": \"ready\"}, {\"id\": \"b\", \"plugin\": \"p\"}]}",
                "---\nid: a\nplugin: p\n---\n# Nothing\n---\nid: b\nplugin: p\n...\n",
                "- &a {id: a, plugin: p}\n- <<: *a\n  id: b\n",
                "[{id: a, plugin: p}, {id: b, plugin: p}]"
            })
    void aFileMayHoldSeveralVolumes(String file) {
        assertThat(read(file).ids()).containsExactly("a", "b");
    }

    @Test
    void whatCameAlongFromAWebPageIsNamedAsTheCause() {
        assertThat(refusal("\n```yaml\n" + SMALL + "```")).startsWith("a:2: This is a Markdown code fence");
        assertThat(refusal(SMALL + "name:\u00A0x\nfsType: xfs")).startsWith("a:3: This line has a no-break space");
        assertThat(read("id\u00A0=\u00A0\"db\"\nplugin_id = \"san\"").ids()).containsExactly("db");
    }

    @Test
    void oneIdHasOneMeaning() {
        assertThat(read(SMALL, SMALL).ids()).containsExactly("db");
        assertThat(refusal(SMALL, SMALL + "fsType: xfs")).startsWith("b:1:").contains("at a:1");
    }

    @Test
    void thePluginCanBeOverridden() {
        String[] files = {SMALL, SampleFiles.NOMAD_HCL, SampleFiles.PERSISTENT_VOLUME};
        assertThat(read("other", false, files).volumes())
                .extracting(volume -> volume.body().plugin())
                .containsExactly("other", "other", "other");
    }

    @Test
    void maskingHidesSecretsAndLeavesTheBodyAlone() {
        VolumeDefinition volume = read(SampleFiles.BERTH_YAML).volumes().get(0);
        assertThat(ReadResult.tree(volume.masks()).path("secrets")).isEqualTo(json("{token: '***'}"));
        assertThat(ReadResult.tree(volume.masks()).path("mountFlags")).isEqualTo(json("['noatime', 'password=***']"));
        assertThat(ReadResult.tree(volume.body()).toString()).contains("hunter2", "s3cr");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "secrets:\n  key: *hunter2",
                "secrets:\n  key: !hunter2",
                "secrets:\n  key: !!hunter2",
                "secrets:\n  key: !hunter2!x y",
                "secrets:\n  key: \"hunter2",
                "secrets:\n  key: hunter2: x",
                "secrets: hunter2",
                "{\"secrets\": {\"key\": hunter2}",
                "secrets { key = hunter2 }",
                "secrets { key = \"hunter2 }"
            })
    void aSyntaxErrorNeverQuotesASecret(String file) {
        assertThat(refusal(file.startsWith("secrets:") ? SMALL + file : file))
                .matches("a:\\d+: .*")
                .doesNotContain("hunter2");
    }

    @Test
    void tagsAreNotEvaluated() {
        assertThat(refusal(SMALL + "externalId: !include other.yaml")).startsWith("a:3: YAML tags are never evaluated");
        assertThat(refusal(SMALL + "externalId: !!java.io.File [x]")).startsWith("a:3:");
    }

    @Test
    void nothingIsNotAVolume() {
        assertThat(refusal("")).startsWith("a: No volume is defined");
        assertThat(refusal("# Only this\n")).startsWith("a: No volume is defined");
    }

    @Test
    void sizeAndNestingAreLimited() {
        assertThat(refusal(SMALL + "#\n".repeat(FileLimits.FILE_BYTES / 2))).contains("over 8 MiB");
        assertThat(refusal(SMALL + "name: " + "x".repeat(300_000))).startsWith("a:3: The line is over 256 KiB");
        assertThat(refusal("[".repeat(50_000))).contains("64 levels");
        assertThat(refusal("a = " + "[".repeat(50_000))).contains("64 levels");
        assertThat(refusal("a {".repeat(50_000))).contains("64 levels");
        assertThat(refusal("a " + "\"b\" ".repeat(50_000))).contains("64 levels");
        assertThat(refusal("a: " + "[".repeat(50_000))).contains("64");
        assertThat(refusal("a: &a [*a]")).contains("undefined alias");
        assertThat(refusal(
                        "a: &a " + "[".repeat(40) + "]".repeat(40) + "\nb: " + "[".repeat(40) + "*a" + "]".repeat(40)))
                .contains("64 levels");
    }

    @Test
    void aliasesCannotExplode() {
        String bomb = IntStream.range(0, 20)
                .mapToObj(i -> "a%d: &a%d [%s]\n".formatted(i + 1, i + 1, ("*a" + i + ",").repeat(9)))
                .collect(Collectors.joining("", "a0: &a0 x\n", ""));
        assertThat(refusal(bomb)).contains("aliases expanded");
    }
}
