package berth.api.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.api.json.AnswerMapper;
import berth.api.json.BodyBinder;
import berth.api.service.volume.VolumeRequest;
import berth.api.testing.SampleViews;
import berth.model.csi.Capacity;
import berth.model.id.SnapshotName;
import berth.model.rest.volume.VolumeBody;
import berth.model.spec.Source;
import berth.model.text.InvalidInputException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VolumeBodyTest {
    @Test
    void anAnswerShowsNoSealedTextAndCanBeSentBack() {
        byte[] answer = AnswerMapper.write(VolumeAnswers.volume(SampleViews.volume("orders-db"), SampleViews.LINKS));
        assertThat(new String(answer, UTF_8)).doesNotContain("v1:sealed");

        VolumeRequest request = BodyParser.volume(BodyBinder.bind(answer, VolumeBody.class));
        assertThat(request.fields().secrets()).isEqualTo(Map.of("userKey", "***"));
        assertThat(request.fields().mountFlags()).containsExactly("password=***");
        assertThat(request.fields().open().capacity()).isEqualTo(new Capacity(10L << 30, 0));
        assertThat(request.source()).isEqualTo(new Source(new SnapshotName("nightly"), null, null, null));
    }

    @Test
    void omittedSecretsAndFlagsDifferFromEmptyOnes() {
        VolumeRequest omitted = request("'secrets': null");
        assertThat(omitted.fields().secrets()).isNull();
        assertThat(omitted.fields().mountFlags()).isNull();

        VolumeRequest emptied = request("'secrets': {}, 'mountFlags': []");
        assertThat(emptied.fields().secrets()).isEmpty();
        assertThat(emptied.fields().mountFlags()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'externalId': ' '                      | externalId must have
            'name': ''                             | name is empty
            'name': 'LONG'                         | name is longer than 128 bytes
            'fsType': 'ext4\\n'                    | fsType has a control character
            'context': {'': 'x'}                   | context has an empty key
            'parameters': {'k': 'LONG'}            | parameters is larger than 16 KiB
            'mountFlags': ['LONG']                 | mountFlags is larger than 16 KiB
            'secrets': {'a b': 'x'}                | A key of secrets
            'secretsRef': '../etc'                 | secretsRef "../etc" is not a valid name
            'secretsRefs': {'nodeStag': 'a'}       | Did you mean "nodeStage"?
            'secretsRefs': {'nodeStage': '../a'}   | secretsRefs.nodeStage "../a" is not a valid name
            'ownership': {'mode': '0780'}          | ownership.mode "0780" is no mode
            'ownership': {'uid': -1}               | ownership.uid is out of range
            'ownership': {'uid': '1KiB'}           | ownership.uid is text. Make it a whole number
            'ownership': {'gid': 4294967295}       | ownership.gid is out of range
            'class': 'a/b'                         | class "a/b" is not a valid name
            'capacity': {'min': 2, 'max': 1}       | capacity.min must be
            'topology': {'required': [{}]}         | topology.required has an empty entry
            """)
    void whatCannotBeStoredOrSentIsRefused(String member, String message) {
        assertThatThrownBy(() -> request(member.replace("LONG", "x".repeat(17_000))))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(message);
    }

    private static VolumeRequest request(String members) {
        String body = ("{'plugin': 'p', " + members + "}").replace('\'', '"');
        return BodyParser.volume(BodyBinder.bind(body.getBytes(UTF_8), VolumeBody.class));
    }
}
