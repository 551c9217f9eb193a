package berth.api.service.change;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CountDownLatch;

/**
 * Admits one cluster's Updates in order, for a few workflows at a time. An unlimited burst overflows the worker's
 * sticky queue; Temporal moves the excess to the shared queue, where newer tasks overtake it until it times out.
 * Updates for one workflow are admitted together, since they can share a workflow task.
 */
final class UpdateLimiter {
    private final int maxWorkflows;
    private final int maxPerWorkflow;
    private final Multiset<String> inFlight = HashMultiset.create();
    private final Set<Permit> queue = new LinkedHashSet<>();

    UpdateLimiter(int maxWorkflows, int maxPerWorkflow) {
        this.maxWorkflows = maxWorkflows;
        this.maxPerWorkflow = maxPerWorkflow;
    }

    /** Must be closed, whether or not it was granted. */
    final class Permit implements AutoCloseable {
        private final String workflowId;
        private final CountDownLatch granted = new CountDownLatch(1);

        private Permit(String workflowId) {
            this.workflowId = workflowId;
        }

        boolean awaitGrant(Duration limit) {
            return Uninterruptibles.awaitUninterruptibly(granted, limit);
        }

        @Override
        public void close() {
            release(this);
        }
    }

    synchronized Permit request(String workflowId) {
        Permit permit = new Permit(workflowId);
        if (!tryGrant(permit)) {
            queue.add(permit);
        }
        return permit;
    }

    private synchronized void release(Permit permit) {
        if (!queue.remove(permit)) {
            inFlight.remove(permit.workflowId);
            queue.removeIf(this::tryGrant);
        }
    }

    private boolean tryGrant(Permit permit) {
        int others = inFlight.count(permit.workflowId);
        boolean room = others == 0 ? inFlight.elementSet().size() < maxWorkflows : others < maxPerWorkflow;
        if (room) {
            inFlight.add(permit.workflowId);
            permit.granted.countDown();
        }
        return room;
    }
}
