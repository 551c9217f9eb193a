package berth.api.service.change;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class UpdateLimiterTest {
    private final UpdateLimiter limiter = new UpdateLimiter(1, 2);

    @Test
    void workflowsGoInOrderAndEachTakesItsOtherUpdatesAlong() {
        List<UpdateLimiter.Permit> queue =
                Stream.of("a", "b", "c", "b", "b", "a").map(limiter::request).toList();
        assertThat(granted(queue)).isEqualTo("x....x");
        queue.get(0).close();
        assertThat(granted(queue)).isEqualTo("x....x");
        queue.get(5).close();
        assertThat(granted(queue)).isEqualTo("xx.x.x");
        queue.get(1).close();
        assertThat(granted(queue)).isEqualTo("xx.xxx");
        queue.get(3).close();
        queue.get(4).close();
        assertThat(granted(queue)).isEqualTo("xxxxxx");
    }

    @Test
    void oneThatGivesUpNeitherTakesNorFreesAPlace() {
        List<UpdateLimiter.Permit> queue =
                Stream.of("a", "b", "c").map(limiter::request).toList();
        queue.get(1).close();
        assertThat(granted(queue)).isEqualTo("x..");
        queue.get(0).close();
        assertThat(granted(queue)).isEqualTo("x.x");
    }

    private static String granted(List<UpdateLimiter.Permit> queue) {
        return queue.stream()
                .map(permit -> permit.awaitGrant(Duration.ZERO) ? "x" : ".")
                .collect(Collectors.joining());
    }
}
