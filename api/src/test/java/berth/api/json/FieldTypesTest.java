package berth.api.json;

import static org.assertj.core.api.Assertions.assertThat;

import berth.model.rest.cluster.AuditJson;
import berth.model.rest.cluster.NodeJson;
import berth.model.rest.cluster.OwnerJson;
import berth.model.rest.volume.AttachmentJson;
import berth.model.rest.volume.VolumeJson;
import berth.model.text.Kebab;
import java.lang.reflect.RecordComponent;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FieldTypesTest {
    @ParameterizedTest
    @ValueSource(
            classes = {VolumeJson.class, AttachmentJson.class, NodeJson.class, OwnerJson.class, AuditJson.Finding.class
            })
    void theConstantsThatClientsCompareAreTheWordsThatTheServerWrites(Class<?> answer) {
        RecordComponent field = Stream.of(answer.getRecordComponents())
                .filter(each -> each.getName().matches("state|kind"))
                .findFirst()
                .orElseThrow();
        Stream<String> written =
                Stream.of(((Class<?>) FieldTypes.of(field)).getEnumConstants()).map(each -> Kebab.of((Enum<?>) each));

        assertThat(answer.getFields())
                .extracting(constant -> constant.get(null))
                .containsExactlyInAnyOrderElementsOf(written.toList());
    }
}
