package berth.worker;

import static org.assertj.core.api.Assertions.assertThat;

import berth.model.problem.ProblemCode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeartbeatLoopTest {
    private final List<String> events = new ArrayList<>();
    private final HeartbeatLoop loop =
            new HeartbeatLoop("temporal:7233", () -> record("heartbeat"), () -> {}, this::now);
    private final Reporter reporter = new Reporter() {
        @Override
        public void register(boolean afterAbsence) {
            record(afterAbsence ? "register after an absence" : "register");
        }

        @Override
        public void report() {
            record("report");
        }
    };
    private Instant now = Instant.parse("2026-01-01T00:00:00Z");
    private String failing = "";

    @Test
    void aWorkerShowsThatItIsAliveBeforeItRegistersOrReports() {
        assertThat(runAfter(0)).containsExactly("heartbeat", "register after an absence", "report");
    }

    @Test
    void anEarlyWakeUpReportsWithoutAHeartbeatAndDoesNotDelayTheNext() {
        runAfter(0);

        assertThat(runAfter(1)).containsExactly("report");
        assertThat(loop.runOnce(reporter)).isEqualTo(Duration.ofSeconds(2));
        assertThat(runAfter(2)).containsExactly("heartbeat", "report");
    }

    @Test
    void aSteadyWorkerRegistersAgainOnceAMinute() {
        runAfter(0);
        for (int second = 3; second < 60; second += 3) {
            assertThat(runAfter(3)).containsExactly("heartbeat", "report");
        }

        assertThat(runAfter(3)).containsExactly("heartbeat", "register", "report");
    }

    @ParameterizedTest
    @ValueSource(ints = {6, -6})
    void aFreezeOrAClockThatIsSetBackCountsAsAnAbsence(int seconds) {
        runAfter(0);

        assertThat(runAfter(seconds)).containsExactly("heartbeat", "register after an absence", "report");
    }

    @ParameterizedTest
    @ValueSource(strings = {"heartbeat", "report"})
    void aCallThatFailsIsRetriedSoonAndCountsAsAnAbsence(String call) {
        runAfter(0);
        now = now.plusSeconds(3);
        failing = call;
        assertThat(loop.runOnce(reporter)).isEqualTo(Duration.ofMillis(250));

        failing = "";
        assertThat(runAfter(0)).containsExactly("heartbeat", "register after an absence", "report");
    }

    private List<String> runAfter(int seconds) {
        events.clear();
        now = now.plusSeconds(seconds);
        loop.runOnce(reporter);
        return events;
    }

    private Instant now() {
        return now;
    }

    private void record(String event) {
        if (event.equals(failing)) {
            throw ProblemCode.UNAVAILABLE.refusal("Temporal cannot be reached.");
        }
        events.add(event);
    }
}
