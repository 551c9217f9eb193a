package berth.api.service.lookup;

import static org.assertj.core.api.Assertions.assertThat;

import berth.api.testing.SampleViews;
import berth.model.id.VolumeId;
import berth.workflows.entity.EarlierExecution;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class TraceLinksTest {
    private static final VolumeId DB = new VolumeId("db");
    private static final String LATEST = "https://ops.example/temporal/namespaces/prod/workflows/volume%2Fdefault%2Fdb";

    @Test
    void anIdleVolumeLinksToItsLastRunWithStepsWhileTemporalKeepsThat() {
        assertThat(SampleViews.LINKS.volume(DB, null)).isEqualTo(LATEST);
        assertThat(SampleViews.LINKS.volume(
                        DB, new EarlierExecution("run-1", SampleViews.NOW.minus(Duration.ofDays(2)))))
                .isEqualTo(LATEST + "/run-1/history");
        assertThat(SampleViews.LINKS.volume(
                        DB, new EarlierExecution("run-1", SampleViews.NOW.minus(Duration.ofDays(4)))))
                .isEqualTo(LATEST);
    }
}
