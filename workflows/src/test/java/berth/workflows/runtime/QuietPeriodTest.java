package berth.workflows.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class QuietPeriodTest {
    @Test
    void volumesThatWereBusyTogetherComeToRestEvenlyOverAnHour() {
        Map<Long, Long> perMinute = IntStream.range(0, 12_000)
                .mapToObj(i -> QuietPeriod.after("volume/c/v%05d".formatted(i)).toMinutes())
                .collect(Collectors.groupingBy(minute -> minute, Collectors.counting()));
        assertThat(perMinute).hasSize(60).allSatisfy((minute, count) -> {
            assertThat(minute).isBetween(10L, 69L);
            assertThat(count).isBetween(150L, 250L);
        });
    }
}
