package berth.activities.call;

import static berth.activities.testing.ScriptedDriver.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.csi.v1.CreateSnapshotRequest;
import berth.csi.v1.CreateVolumeRequest;
import berth.csi.v1.Snapshot;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class AnswerChecksTest {
    private static final String ZONES =
            "accessibility_requirements { requisite { segments { key: 'zone' value: 'a' } } }";
    private static final String RESTORE = "volume_content_source { snapshot { snapshot_id: 's-1' } }";

    static Stream<Arguments> answers() {
        return Stream.of(
                Arguments.of(
                        "capacity_range { required_bytes: 8 }",
                        "capacity_bytes: 3",
                        "(8 bytes) was asked for, and it gave 3"),
                Arguments.of("capacity_range { required_bytes: 8 }", "capacity_bytes: -1", "(-1 bytes)"),
                Arguments.of("capacity_range { required_bytes: 8 }", "capacity_bytes: 0", null),
                Arguments.of("capacity_range { limit_bytes: 8 }", "capacity_bytes: 9", "at most"),
                Arguments.of(RESTORE, "", "no content source"),
                Arguments.of(RESTORE, "content_source { snapshot { snapshot_id: 's-2' } }", "a copy of snapshot s-2"),
                Arguments.of(RESTORE, "content_source { snapshot { snapshot_id: 's-1' } }", null),
                Arguments.of(
                        ZONES,
                        "accessible_topology { segments { key: 'Zone' value: 'b' } }",
                        "can be reached only from"),
                Arguments.of(ZONES, "accessible_topology { segments { key: 'region' value: 'r' } }", null),
                Arguments.of(ZONES, "", null));
    }

    @ParameterizedTest
    @MethodSource("answers")
    void aNewVolumeIsHeldToItsRequest(String asked, String made, String complaint) {
        Optional<String> shortfall = AnswerChecks.shortfall(
                message(CreateVolumeRequest.class, asked),
                message(berth.csi.v1.Volume.class, "volume_id: 'v' " + made));

        assertThat(shortfall.isPresent()).isEqualTo(complaint != null);
        shortfall.ifPresent(text -> assertThat(text).contains(complaint));
    }

    @ParameterizedTest
    @CsvSource({"'', no volume ID", "origin, that volume itself"})
    void anAnswerThatNamesNoNewVolumeIsRefusedSoThatNothingIsDeleted(String id, String complaint) {
        CreateVolumeRequest clone =
                message(CreateVolumeRequest.class, "volume_content_source { volume { volume_id: 'origin' } }");

        assertThatThrownBy(
                        () -> AnswerChecks.shortfall(clone, message(berth.csi.v1.Volume.class, "volume_id: '%s'", id)))
                .hasMessageContainingAll("FAILED_PRECONDITION", complaint);
    }

    @ParameterizedTest
    @CsvSource({"'', v, no snapshot ID", "s-1, other, s-1 is one of other"})
    void aSnapshotMustBeOfItsVolume(String id, String source, String complaint) {
        CreateSnapshotRequest asked = message(CreateSnapshotRequest.class, "source_volume_id: 'v'");

        assertThatThrownBy(() -> AnswerChecks.requireSnapshotOf(
                        asked, message(Snapshot.class, "snapshot_id: '%s' source_volume_id: '%s'", id, source)))
                .hasMessageContaining(complaint);
    }
}
