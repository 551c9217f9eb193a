package berth.api.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OpenRequestLimitTest {
    @Test
    void eachNewGroupFindsRoomHoweverManyAreFull() {
        OpenRequestLimit limit = new OpenRequestLimit("change", 64, new SimpleMeterRegistry());

        assertThat(Stream.of("a", "b", "c", "d").map(group -> fill(limit, group)))
                .containsExactly(64, 32, 16, 8);
        limit.leave("d");
        assertThat(fill(limit, "d")).isEqualTo(1);
    }

    private static int fill(OpenRequestLimit limit, String group) {
        int entered = 0;
        while (catchThrowable(() -> limit.enter(group)) == null) {
            entered++;
        }
        return entered;
    }
}
