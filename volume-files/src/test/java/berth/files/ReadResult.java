package berth.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import berth.files.definition.ClassDefinition;
import berth.files.definition.Definitions;
import berth.files.definition.Namespaces;
import berth.files.definition.ReadOptions;
import berth.files.definition.VolumeDefinition;
import berth.files.syntax.VolumeFileException;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What came of reading some files, which are named a, b, c and so on. */
record ReadResult(List<VolumeDefinition> volumes, List<ClassDefinition> classes, List<String> warnings) {
    private static final ObjectMapper LENIENT = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
            .defaultPropertyInclusion(JsonInclude.Value.ALL_NON_NULL)
            .build();

    static ReadResult read(String... files) {
        return read(null, false, files);
    }

    static ReadResult read(String plugin, boolean literal, String[] files) {
        return read(new ReadOptions(plugin, literal, false, Set.of()), files);
    }

    static ReadResult readBytes(String plugin, boolean literal, List<byte[]> files) {
        return readBytes(new ReadOptions(plugin, literal, false, Set.of()), files);
    }

    static ReadResult readWithClasses(String... files) {
        return read(new ReadOptions(null, false, true, Set.of()), files);
    }

    static ReadResult readPrefixed(Namespaces.Prefixed prefixed, String... files) {
        return read(new ReadOptions(null, false, false, Set.of(prefixed)), files);
    }

    private static ReadResult read(ReadOptions options, String[] files) {
        return readBytes(
                options, Stream.of(files).map(file -> file.getBytes(UTF_8)).toList());
    }

    private static ReadResult readBytes(ReadOptions options, List<byte[]> files) {
        List<String> warnings = new ArrayList<>();
        VolumeFiles reader = new VolumeFiles(options, warnings::add);
        try {
            for (int i = 0; i < files.size(); i++) {
                reader.add(Character.toString('a' + i), new ByteArrayInputStream(files.get(i)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Definitions definitions = reader.definitions();
        return new ReadResult(definitions.volumes(), definitions.classes(), warnings);
    }

    static String refusal(String... files) {
        return assertThrows(VolumeFileException.class, () -> read(files)).getMessage();
    }

    /** JSON, in which keys need no quotes and strings may have single ones. */
    static JsonNode json(String text) {
        try {
            return LENIENT.readTree(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The one volume's body, with its ID. */
    JsonNode only() {
        assertThat(volumes).hasSize(1);
        return json(tree(volumes.get(0).body()).put("id", volumes.get(0).id()).toString());
    }

    static ObjectNode tree(Record body) {
        return LENIENT.valueToTree(body);
    }

    /** What each volume's body has at a JSON pointer. */
    List<String> each(String pointer) {
        return volumes.stream()
                .map(volume -> tree(volume.body()).at(pointer).asText())
                .toList();
    }

    List<String> ids() {
        return volumes.stream().map(VolumeDefinition::id).toList();
    }
}
