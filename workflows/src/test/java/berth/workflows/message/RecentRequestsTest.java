package berth.workflows.message;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import berth.model.problem.ProblemCode;
import berth.model.problem.Refusal;
import berth.workflows.VolumeSamples;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecentRequestsTest {
    @ParameterizedTest
    @CsvSource({
        "a, -1, false, OVERTAKEN",
        "a, 1, false,",
        "a, -1, true, OVERTAKEN",
        "b, -2001, true, OVERTAKEN",
        "b, -1999, false, STALE_REQUEST",
        "b, 1999, false, STALE_REQUEST",
        "b, 1999, true,",
        "b, 2001, false,"
    })
    void aRequestFollowsAnotherOnlyIfTheClocksOrItsClientSaySo(
            String api, int millisLater, boolean resent, ProblemCode refusal) {
        RecentRequests applied = new RecentRequests();
        applied.add(new Stamp("test", VolumeSamples.START, "a", false));
        applied.add(new Stamp("test", VolumeSamples.START.minusSeconds(5), "a", false));

        Refusal thrown = catchThrowableOfType(
                Refusal.class,
                () -> applied.requireLatest(
                        new Stamp("test", VolumeSamples.START.plusMillis(millisLater), api, resent), "it"));

        assertThat(thrown == null ? null : thrown.problem().code()).isEqualTo(refusal);
    }
}
