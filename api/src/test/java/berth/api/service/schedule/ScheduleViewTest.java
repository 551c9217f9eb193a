package berth.api.service.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import berth.model.id.VolumeId;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ScheduleViewTest {
    private static final Instant FRIDAY = Instant.parse("2030-01-04T17:00:00Z");
    private static final List<Instant> DUE = List.of(FRIDAY.minusSeconds(300), FRIDAY);
    private static final VolumeId DB = new VolumeId("db");

    @Test
    void aLongGapInACronIsNotLate() {
        assertThat(ScheduleView.lateness(Map.of(DB, FRIDAY), FRIDAY, DUE, FRIDAY.plus(Duration.ofDays(2))))
                .isNull();
    }

    @Test
    void aRunHasAnHourOrUntilTheNextIsDue() {
        Map<VolumeId, Instant> missedOne = Map.of(DB, DUE.get(0));
        assertThat(ScheduleView.lateness(missedOne, FRIDAY, DUE, FRIDAY.plusSeconds(3500)))
                .isNull();
        assertThat(ScheduleView.lateness(missedOne, FRIDAY, DUE, FRIDAY.plusSeconds(3700))
                        .reason())
                .startsWith("Volume db has had no ready snapshot");
        assertThat(ScheduleView.lateness(Map.of(DB, FRIDAY.minusSeconds(600)), FRIDAY, DUE, FRIDAY.plusSeconds(30)))
                .isNotNull();
    }

    @Test
    void aRunThatNeverBeganIsLateWithNoVolumeKnown() {
        assertThat(ScheduleView.lateness(Map.of(), null, DUE, FRIDAY.plusSeconds(30))
                        .reason())
                .endsWith("has not begun.");
    }
}
