package berth.api.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.api.problem.ProblemException;
import com.google.common.reflect.Reflection;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.BufferUtil;
import org.junit.jupiter.api.Test;

class UploadTest {
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(75);

    @Test
    void aTimeoutThatRanWhileTheConnectionWasIdleIsNotTheRequestsFault() {
        assertThat(Upload.receive(
                                interruptedByATimeout(Duration.ZERO),
                                ServerLimits.BODY_BYTES,
                                size -> true,
                                IDLE_TIMEOUT)
                        .join())
                .asString()
                .isEqualTo("{}");
    }

    @Test
    void oneThatRanDuringTheRequestIs() {
        assertThatThrownBy(Upload.receive(
                        interruptedByATimeout(IDLE_TIMEOUT), ServerLimits.BODY_BYTES, size -> true, IDLE_TIMEOUT)::join)
                .hasCauseInstanceOf(ProblemException.class);
    }

    /** On a socket the two would have to meet within a millisecond. */
    private static Request interruptedByATimeout(Duration age) {
        Iterator<Content.Chunk> chunks = List.of(
                        Content.Chunk.from(new TimeoutException(), false),
                        Content.Chunk.from(BufferUtil.toBuffer("{}"), true))
                .iterator();
        return Reflection.newProxy(Request.class, (proxy, method, arguments) -> switch (method.getName()) {
            case "read" -> chunks.next();
            case "getHeaders" -> HttpFields.EMPTY;
            case "getLength" -> 2L;
            case "getBeginNanoTime" -> System.nanoTime() - age.toNanos();
            default -> throw new UnsupportedOperationException(method.getName());
        });
    }
}
