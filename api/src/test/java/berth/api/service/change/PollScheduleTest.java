package berth.api.service.change;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PollScheduleTest {
    @ParameterizedTest
    @ValueSource(longs = {0, 30, 200, 1000, 2999})
    void aLoneWaitLearnsOfTheEndWithinAnEighthOfItsTime(long millis) {
        assertThat(PollSchedule.beforeNextRead(Duration.ofMillis(millis), 0).orElseThrow())
                .isBetween(Duration.ofMillis(5), Duration.ofMillis(6 + millis / 8));
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 32, 50})
    void allWaitsTogetherReadAtMostAHundredTimesASecond(int polled) {
        Duration pause = PollSchedule.beforeNextRead(Duration.ZERO, polled - 1).orElseThrow();
        assertThat(polled * 1000 / pause.toMillis()).isLessThanOrEqualTo(100);
    }

    @Test
    void longWaitsAndCrowdsListenInstead() {
        assertThat(PollSchedule.beforeNextRead(Duration.ofSeconds(3), 0)).isEmpty();
        assertThat(PollSchedule.beforeNextRead(Duration.ZERO, 200)).isEmpty();
        assertThat(PollSchedule.beforeFirstRead(4000)).isLessThan(Duration.ofSeconds(1));
    }
}
