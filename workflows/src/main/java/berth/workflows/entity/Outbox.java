package berth.workflows.entity;

import static java.util.Objects.requireNonNull;

import berth.model.text.Times;
import berth.workflows.message.Message;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * An entity's messages to other workflows, each kept until it is delivered. Temporal does not order Signals, so an
 * addressee gets one at a time. A run that goes on from a memo may repeat the last ones.
 */
public final class Outbox extends Tracked {
    /** Well below Temporal's limit on the pending Signals of one run. */
    private static final int MOST_IN_FLIGHT = 200;

    /** By the addressee's workflow ID. No list is empty. */
    private final Map<String, List<PendingSignal>> pending = new LinkedHashMap<>();

    private final transient Set<String> inFlight = new HashSet<>();

    void add(String workflowId, Message message, Rules rules) {
        List<PendingSignal> queue = pending.getOrDefault(workflowId, new ArrayList<>());
        List<PendingSignal> waiting = queue.subList(Math.min(1, queue.size()), queue.size());
        if (waiting.isEmpty() && inFlight.contains(workflowId)) {
            pending.remove(workflowId); // It has had its turn, so it goes to the back.
        }
        if (rules.has(Change.RETRY_SIGNALS)) {
            // Repeats would otherwise pile up for as long as the addressee is away.
            waiting.removeIf(earlier -> earlier.message().equals(message));
        }
        queue.add(new PendingSignal(message, 0, null));
        pending.put(workflowId, queue);
        changed();
    }

    /** The messages to send now, by workflow ID. Each must be reported as {@link #done} or {@link #failed}. */
    public Map<String, Message> takeDue(Instant now) {
        Map<String, Message> due = new LinkedHashMap<>();
        pending.forEach((workflowId, queue) -> {
            if (inFlight.size() < MOST_IN_FLIGHT && queue.get(0).due(now) && inFlight.add(workflowId)) {
                due.put(workflowId, queue.get(0).message());
            }
        });
        return due;
    }

    /** The message in flight was delivered, or never can be. That costs a write of the memo only where it matters. */
    public void done(String workflowId) {
        List<PendingSignal> queue = requireNonNull(pending.get(workflowId));
        PendingSignal sent = queue.remove(0);
        inFlight.remove(workflowId);
        if (queue.isEmpty()) {
            pending.remove(workflowId);
        }
        if (sent.failures() > 0 || !sent.message().repeatable()) {
            changed();
        }
    }

    /** The addressee is not running. {@code gone} if its workflow has completed, or is not known at all. */
    public void failed(String workflowId, boolean gone, Entity sender, Instant now) {
        List<PendingSignal> queue = requireNonNull(pending.get(workflowId));
        Message message = queue.get(0).message();
        boolean retries = sender.memo().rules().has(Change.RETRY_SIGNALS);
        // A plugin's workflow never ends, so one that is not there has yet to be started.
        boolean forGood = gone && !(retries && message instanceof Message.ToPlugin);
        if (retries && !forGood && !sender.ended()) {
            queue.set(0, queue.get(0).failed(now));
            inFlight.remove(workflowId);
        } else {
            done(workflowId);
        }
        changed();
        sender.undeliverable(message, forGood, now);
    }

    public void retryNow(Instant now) {
        pending.values().forEach(queue -> queue.set(0, queue.get(0).dueNow(now)));
    }

    public Optional<Instant> nextRetry(Instant now) {
        return Times.earliestAfter(
                now, pending.values().stream().map(queue -> queue.get(0).retryAt()));
    }

    /** The workflow IDs of the addressees whose next message has failed. */
    public List<String> unreachable() {
        return pending.entrySet().stream()
                .filter(entry -> entry.getValue().get(0).failures() > 0)
                .map(Map.Entry::getKey)
                .toList();
    }

    public boolean isEmpty() {
        return pending.isEmpty();
    }

    public boolean anyInFlight() {
        return !inFlight.isEmpty();
    }
}
