package berth.api.service;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CountDownLatch;

/**
 * Lets one cluster's Updates through in order, for a few workflows at a time. Sent all at once, they outstay the
 * worker's own queue, and some of those that Temporal then moves elsewhere are overtaken until they time out. Updates
 * for one workflow go together, since they can share a workflow task.
 */
final class Turns {
    private final int mostWorkflows;
    private final int mostForEach;
    private final Multiset<String> inFlight = HashMultiset.create();
    private final Set<Turn> line = new LinkedHashSet<>();

    Turns(int mostWorkflows, int mostForEach) {
        this.mostWorkflows = mostWorkflows;
        this.mostForEach = mostForEach;
    }

    /** A place in the line. It must be closed, whether or not its turn came. */
    final class Turn implements AutoCloseable {
        private final String workflowId;
        private final CountDownLatch come = new CountDownLatch(1);

        private Turn(String workflowId) {
            this.workflowId = workflowId;
        }

        boolean comesWithin(Duration limit) {
            return Uninterruptibles.awaitUninterruptibly(come, limit);
        }

        @Override
        public void close() {
            leave(this);
        }
    }

    synchronized Turn join(String workflowId) {
        Turn turn = new Turn(workflowId);
        if (!letThrough(turn)) {
            line.add(turn);
        }
        return turn;
    }

    private synchronized void leave(Turn turn) {
        if (!line.remove(turn)) {
            inFlight.remove(turn.workflowId);
            line.removeIf(this::letThrough);
        }
    }

    private boolean letThrough(Turn turn) {
        int others = inFlight.count(turn.workflowId);
        boolean room = others == 0 ? inFlight.elementSet().size() < mostWorkflows : others < mostForEach;
        if (room) {
            inFlight.add(turn.workflowId);
            turn.come.countDown();
        }
        return room;
    }
}
