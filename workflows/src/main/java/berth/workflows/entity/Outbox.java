package berth.workflows.entity;

import static java.util.Objects.requireNonNull;

import berth.model.text.Times;
import berth.workflows.message.Message;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An entity's messages to other workflows, each kept until it is delivered. Temporal does not order Signals, so an addressee gets one at a time, which may carry a batch. A run that goes on from a memo may repeat the last ones.
 */
public final class Outbox extends Tracked {
    /** Well below Temporal's limit on the pending Signals of one run. */
    private static final int MOST_IN_FLIGHT = 200;

    private static final int LARGEST_BATCH = 200;

    /** By the addressee's workflow ID. No list is empty. */
    private final Map<String, List<PendingSignal>> pending = new LinkedHashMap<>();

    /** How many of an addressee's first messages are on their way. */
    private final transient Map<String, Integer> inFlight = new HashMap<>();

    void add(String workflowId, Message message, Rules rules) {
        List<PendingSignal> queue = pending.getOrDefault(workflowId, new ArrayList<>());
        List<PendingSignal> waiting =
                queue.subList(Math.min(inFlight.getOrDefault(workflowId, 1), queue.size()), queue.size());
        if (waiting.isEmpty() && inFlight.containsKey(workflowId)) {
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

    /** The Signals to send now, by workflow ID. Each must be reported as {@link #done} or {@link #failed}. */
    public Map<String, List<Message>> takeDue(Instant now, Rules rules) {
        Map<String, List<Message>> due = new LinkedHashMap<>();
        pending.forEach((workflowId, queue) -> {
            if (inFlight.size() < MOST_IN_FLIGHT && queue.get(0).due(now) && !inFlight.containsKey(workflowId)) {
                Message first = queue.get(0).message();
                List<Message> batch = queue.stream()
                        .map(PendingSignal::message)
                        .takeWhile(message -> message.getClass() == first.getClass())
                        .limit(first.batches() && rules.has(Change.BATCH_SIGNALS) ? LARGEST_BATCH : 1)
                        .toList();
                inFlight.put(workflowId, batch.size());
                due.put(workflowId, batch);
            }
        });
        return due;
    }

    /** The Signal in flight was delivered, or never can be. That is recorded as a change only where it matters. */
    public void done(String workflowId) {
        List<PendingSignal> sent = inFlightTo(workflowId);
        if (sent.get(0).failures() > 0 || !sent.get(0).message().repeatable()) {
            changed();
        }
        sent.clear();
        inFlight.remove(workflowId);
        pending.remove(workflowId, List.of());
    }

    /** The addressee is not running. {@code gone} if its workflow has completed, or is not known at all. */
    public void failed(String workflowId, boolean gone, Entity sender, Instant now) {
        List<PendingSignal> sent = inFlightTo(workflowId);
        List<Message> messages = sent.stream().map(PendingSignal::message).toList();
        boolean retries = sender.memo().rules().has(Change.RETRY_SIGNALS);
        // A plugin's workflow never ends, so one that is not there has yet to be started.
        boolean forGood = gone && !(retries && messages.get(0) instanceof Message.ToPlugin);
        if (retries && !forGood && !sender.ended()) {
            sent.set(0, sent.get(0).failed(now));
            inFlight.remove(workflowId);
        } else {
            done(workflowId);
        }
        changed();
        messages.forEach(message -> sender.undeliverable(message, forGood, now));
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

    public int size() {
        return pending.values().stream().mapToInt(List::size).sum();
    }

    private List<PendingSignal> inFlightTo(String workflowId) {
        return requireNonNull(pending.get(workflowId)).subList(0, requireNonNull(inFlight.get(workflowId)));
    }
}
