package berth.api.json;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.api.mapping.BodyParser;
import berth.model.csi.AccessMode;
import berth.model.rest.cluster.OwnerBody;
import berth.model.rest.cluster.OwnerJson;
import berth.model.rest.volume.AttachmentBody;
import berth.model.rest.volume.AttachmentJson;
import berth.model.rest.volume.SnapshotBody;
import berth.model.rest.volume.SnapshotJson;
import berth.model.rest.volume.VolumeBody;
import berth.model.rest.volume.VolumeJson;
import berth.model.spec.AttachmentOptions;
import berth.model.text.InvalidInputException;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BodyBinderTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                                                    | plugin is missing
            {'plugin': null}                                      | plugin is missing
            []                                                    | The body is a list
            {'plugin': 'p'                                        | ends in the middle
            {'plugin': 'p'} {}                                    | goes on after
            {'plugin': 'p',}                                      | line 1, column 16
            {'plugin': 'p', 'plugin': 'q'}                        | "plugin" appears twice
            {'plugin': 'p', 'context': {'a': 'b', 'a': {}}}       | "a" appears twice
            {'plugin': 'p', 'extrenalId': 'v'}                    | "extrenalId". Did you mean "externalId"?
            {'plugin': 'p', 'capacity': {'mni': 1}}               | "capacity.mni". Did you mean "min"?
            {'plugin': '../p'}                                    | plugin "../p" is not a valid name
            {'plugin': 'p', 'capacity': '1GiB'}                   | capacity is text. Make it an object
            {'plugin': 'p', 'capacity': {'min': 'lots'}}          | capacity.min "lots" is not a size
            {'plugin': 'p', 'capacity': {'min': -1}}              | capacity.min is not a whole number
            {'plugin': 'p', 'capacity': {'min': 1.5}}             | capacity.min is not a whole number
            {'plugin': 'p', 'capacity': {'max': 1e999999999}}     | capacity.max is not a whole number
            {'plugin': 'p', 'capacity': {'max': 1e-999999999}}    | capacity.max is not a whole number
            {'plugin': 'p', 'parameters': {'iops': 3000}}         | parameters.iops is a number. Make it text
            {'plugin': 'p', 'mountFlags': 'ro'}                   | mountFlags is text. Make it a list
            {'plugin': 'p', 'mountFlags': ['ro', null]}           | mountFlags[1] is null
            {'plugn': 'p'}                                        | "plugn". Did you mean "plugin"?
            {'plugin': 'p', 'capacity': {'min': true}}            | capacity.min is true. Make it text
            {'plugin': 'p', 'topology': {'required': [{'a': null}]}} | topology.required[0].a is null. Make it text
            {'plugin': 'p', 'mountFlags': ['\\u0000']}            | mountFlags[0] has a NUL
            {'plugin': 'p', 'fsType': 'a\\u0000'}                 | fsType has a NUL
            {'plugin': 'p', 'context': {'a': '\\ud83d'}}          | context.a has a NUL or half
            {'plugin': 'p', 'capabilities': [{}]}                 | capabilities[0].accessMode is missing
            {'plugin': 'p', 'capabilities': [{'accessMode': 'single-node-writter'}]} | mean "single-node-writer"?
            {'plugin': 'p', 'source': {}}                         | exactly one
            {'plugin': 'p', 'source': {'volume': 'a', 'snapshot': 'b'}} | exactly one
            {'plugin': 'p', 'warnings': [[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]} | 16 levels
            """)
    void aMistakeIsNamed(String body, String message) {
        assertThatThrownBy(() -> BodyParser.volume(read(body, VolumeBody.class)))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'plugin': 'p', 'secrets': {'key': hunter7734}}
            {'plugin': 'p', 'secrets': {'key': 7734}}
            {'plugin': 'p', 'secrets': 'key=hunter7734'}
            {'plugin': 'p', 'secrets': {'key': 'hunter7734\\u0000'}}
            {'plugin': 'p', 'mountFlags': 'password=hunter7734'}
            {'plugin': 'p'} hunter7734
            """)
    void aMistakeAboutASecretDoesNotRepeatIt(String body) {
        assertThatThrownBy(() -> BodyParser.volume(read(body, VolumeBody.class)))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageNotContaining("7734")
                .hasNoCause();
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '`',
            value = {"1048576, 1048576", "'1Mi', 1048576", "1e9, 1000000000", "2.0, 2", "0e99999, 0"})
    void aSizeIsANumberOrText(String size, long bytes) {
        assertThat(read("{'plugin': 'p', 'capacity': {'min': " + size + "}}", VolumeBody.class)
                        .capacity())
                .isEqualTo(new VolumeBody.Range(bytes, null));
    }

    @Test
    void anAnswersOwnFieldsAreIgnoredAndNothingIsCoerced() {
        AttachmentOptions request = BodyParser.attachment(read(
                "{'node': 'n1', 'timeout': '90s', 'accessMode': 'MULTI_NODE_READER_ONLY', 'state': 1, 'path': {}}",
                AttachmentBody.class));
        assertThat(request.timeout()).isEqualTo(Duration.ofSeconds(90));
        assertThat(request.accessMode()).isEqualTo(AccessMode.MULTI_NODE_READER_ONLY);

        assertThatThrownBy(() -> read("{'node': 'n1', 'readOnly': 'true'}", AttachmentBody.class))
                .hasMessage("readOnly is text. Make it true or false.");
        assertThatThrownBy(() -> read("{'node': 'n1', 'timeout': 30}", AttachmentBody.class))
                .hasMessage("timeout is a number. Make it text such as \"30s\".");
    }

    @Test
    void everyFieldOfAnAnswerMayBeSentBack() {
        Map.of(
                        VolumeJson.class,
                        VolumeBody.class,
                        AttachmentJson.class,
                        AttachmentBody.class,
                        SnapshotJson.class,
                        SnapshotBody.class,
                        OwnerJson.class,
                        OwnerBody.class)
                .forEach((answer, body) -> {
                    String allFields = Stream.of(answer.getRecordComponents())
                            .map(field -> "'" + FieldTypes.nameOf(field) + "': null")
                            .collect(Collectors.joining(", ", "{", "}"));
                    assertThat(read(allFields, body)).isEqualTo(read("{}", body));
                });
    }

    @Test
    void aFileSavedAsUtf16ReadsTheSame() {
        String body = "{\r\n  \"plugin\": \"p\",\r\n  \"context\": {\"é\": \"ü\"}\r\n}\r\n";
        assertThat(BodyBinder.bind(body.getBytes(UTF_16), VolumeBody.class)).isEqualTo(read(body, VolumeBody.class));
    }

    private static <T> T read(String body, Class<T> type) {
        return BodyBinder.bind(body.replace('\'', '"').getBytes(UTF_8), type);
    }
}
