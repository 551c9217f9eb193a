package berth.worker;

import static org.assertj.core.api.Assertions.assertThat;

import berth.model.id.NodeId;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FencePolicyTest {
    private static final NodeId N1 = new NodeId("n1");

    private final FencePolicy policy = new FencePolicy(Duration.ofSeconds(10));

    @Test
    void aSilentNodeIsFencedOnceItHasBeenWatchedForLongEnough() {
        assertThat(watch(0, 9, 1, true)).isEmpty();
        assertThat(watch(10, 10, 1, true)).containsExactly(N1);
    }

    @Test
    void neverANodeThatNothingCanCutOff() {
        assertThat(watch(0, 100, 1, false)).isEmpty();
    }

    @Test
    void neverWhileMostNodesAreSilentAndThatTimeDoesNotCountLater() {
        assertThat(watch(0, 100, 2, true)).isEmpty();
        assertThat(watch(101, 109, 1, true)).isEmpty();
        assertThat(watch(110, 111, 1, true)).contains(N1);
    }

    @Test
    void neverOnTimeThatNobodyWatched() {
        watch(0, 9, 1, true);
        assertThat(watch(60, 69, 1, true)).as("after a pause of this process").isEmpty();
        policy.checkFailed();
        assertThat(watch(70, 79, 1, true)).as("after a look that failed").isEmpty();
    }

    /** Looks each second at three nodes, of which the first few are silent. */
    private List<NodeId> watch(int from, int to, int silent, boolean detachable) {
        List<FencePolicy.NodeStatus> nodes = IntStream.rangeClosed(1, 3)
                .mapToObj(n -> new FencePolicy.NodeStatus(new NodeId("n" + n), n <= silent, detachable))
                .toList();
        return IntStream.rangeClosed(from, to)
                .mapToObj(second -> policy.check(Duration.ofSeconds(second), nodes))
                .flatMap(List::stream)
                .toList();
    }
}
