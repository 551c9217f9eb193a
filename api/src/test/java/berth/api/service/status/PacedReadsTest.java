package berth.api.service.status;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PacedReadsTest {
    private final AtomicLong millis = new AtomicLong();
    private final AtomicInteger reads = new AtomicInteger();
    private final PacedReads<String, Integer> paced =
            new PacedReads<>(Duration.ofSeconds(4), 3, () -> Instant.ofEpochMilli(millis.get()));

    @ParameterizedTest
    @ValueSource(ints = {1, 20})
    void aMinuteCostsTheSameReadsHoweverManyConsolesAsk(int consoles) {
        for (long now = 0; now < 60_000; now += 2000 / consoles) {
            millis.set(now);
            paced.begin("prod", earlier -> reads.incrementAndGet()).join();
        }

        assertThat(reads).hasValue(15);
    }

    @Test
    void aSlowReadIsKeptLongerAndAFailureOnlyForItsPeriod() {
        paced.begin("prod", earlier -> (int) millis.addAndGet(10_000)).join();
        millis.set(29_000);
        assertThat(paced.begin("prod", earlier -> 0).join()).isEqualTo(10_000);

        millis.set(30_000);
        assertThatThrownBy(paced.begin("prod", earlier -> Math.floorDiv(1, 0))::join)
                .hasCauseInstanceOf(ArithmeticException.class);
        millis.set(32_000);
        assertThat(paced.begin("prod", earlier -> earlier + 1).join()).isEqualTo(10_001);
    }
}
