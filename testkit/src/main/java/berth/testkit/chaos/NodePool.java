package berth.testkit.chaos;

import berth.testkit.stack.Await;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;

/** Lends out the nodes, so that one disruption does not start a worker that another needs dead. */
final class NodePool {
    private final List<ChaosNode> free;
    private final Random random;

    NodePool(List<ChaosNode> nodes, Random random) {
        this.free = new ArrayList<>(nodes);
        this.random = random;
    }

    /** Waits until a node is free. */
    void withAny(Consumer<ChaosNode> disruption) {
        ChaosNode node = Await.that("a free node")
                .atMost(ChaosRun.STUCK_AFTER)
                .until(this::take, Optional::isPresent)
                .orElseThrow();
        disruption.accept(node);
        giveBack(node);
    }

    private synchronized Optional<ChaosNode> take() {
        return free.isEmpty() ? Optional.empty() : Optional.of(free.remove(random.nextInt(free.size())));
    }

    private synchronized void giveBack(ChaosNode node) {
        free.add(node);
    }
}
