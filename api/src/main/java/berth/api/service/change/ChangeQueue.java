package berth.api.service.change;

import static java.util.Objects.requireNonNull;

import berth.api.service.change.ChangeTarget.Lane;
import com.google.common.collect.Comparators;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One cluster's changes, started a few at a time. Without a limit, a burst overflows the worker's sticky queue; Temporal
 * moves the excess to the shared queue, where newer tasks overtake it until it times out. Workflows take turns, and
 * each one's changes start in order.
 */
final class ChangeQueue {
    /** A renewal this slow has waited behind other work at Temporal, so that work gives up places for a while. */
    private static final Duration SLOW_RENEWAL = Duration.ofMillis(300);

    private static final Duration YIELD_FOR = Duration.ofSeconds(10);
    static final int PLACES_WHILE_YIELDING = 6;

    private final int perWorkflow;
    private final InstantSource clock;
    private final Map<Lane, LaneState> lanes = new EnumMap<>(Lane.class);
    private final SetMultimap<String, Waiting> bySubject = LinkedHashMultimap.create();
    private Instant yieldUntil = Instant.MIN;

    /**
     * A change's leave to start. It must be ended.
     *
     * @param freshAt the time that it may take for its own, if it had to wait and nothing that opposes it went first
     * @param stalledSince since when it has seen no change get through
     * @param end is told whether it got through
     */
    record Turn(@Nullable Instant freshAt, Instant stalledSince, Consumer<Boolean> end) {}

    private static final class Waiting {
        private final ChangeTarget target;
        private final Consumer<Turn> start;
        private final Instant since;
        private boolean overtaken;

        Waiting(ChangeTarget target, Consumer<Turn> start, Instant since) {
            this.target = target;
            this.start = start;
            this.since = since;
        }
    }

    private static final class LaneState {
        /** By workflow ID, the next in turn first. */
        private final Map<String, Deque<Waiting>> waiting = new LinkedHashMap<>();

        private final Multiset<String> running = HashMultiset.create();

        /** The workflows with changes waiting, whose last change did not get through. */
        private final Set<String> stalled = new HashSet<>();

        private Instant progressAt = Instant.MIN;
    }

    ChangeQueue(int perWorkflow, InstantSource clock) {
        this.perWorkflow = perWorkflow;
        this.clock = clock;
    }

    /** {@code start} must not block. */
    synchronized void add(ChangeTarget target, Consumer<Turn> start) {
        LaneState lane = lanes.computeIfAbsent(target.lane(), unused -> new LaneState());
        Waiting change = new Waiting(target, start, clock.instant());
        target.subjects().forEach(subject -> bySubject.put(subject, change));
        int places = places(target.lane());
        startWaiting(lane, places);
        if (lane.running.size() < places && lane.running.count(target.workflowId()) < perWorkflow) {
            start(lane, change, false);
        } else {
            lane.waiting
                    .computeIfAbsent(target.workflowId(), unused -> new ArrayDeque<>())
                    .add(change);
        }
    }

    private void start(LaneState lane, Waiting change, boolean waited) {
        ChangeTarget target = change.target;
        for (String subject : target.subjects()) {
            bySubject.get(subject).stream()
                    .takeWhile(earlier -> earlier != change)
                    .filter(earlier -> (earlier.target.lane() == Lane.RELEASE) != (target.lane() == Lane.RELEASE))
                    .forEach(earlier -> earlier.overtaken = true);
            bySubject.remove(subject, change);
        }
        lane.running.add(target.workflowId());
        change.start.accept(new Turn(
                waited && !change.overtaken ? clock.instant() : null,
                lane.stalled.contains(target.workflowId())
                        ? change.since
                        : Comparators.max(change.since, lane.progressAt),
                gotThrough -> ended(lane, change, gotThrough)));
    }

    private synchronized void ended(LaneState lane, Waiting change, boolean gotThrough) {
        String workflowId = change.target.workflowId();
        Instant now = clock.instant();
        lane.running.remove(workflowId);
        if (gotThrough) {
            if (change.target.lane() == Lane.RENEWAL
                    && change.since.plus(SLOW_RENEWAL).isBefore(now)) {
                yieldUntil = now.plus(YIELD_FOR);
            }
            lane.progressAt = now;
            lane.stalled.remove(workflowId);
        } else if (lane.waiting.containsKey(workflowId)) {
            lane.stalled.add(workflowId);
        }
        startWaiting(lane, places(change.target.lane()));
    }

    private int places(Lane lane) {
        return lane == Lane.OTHER && clock.instant().isBefore(yieldUntil) ? PLACES_WHILE_YIELDING : lane.places();
    }

    private void startWaiting(LaneState lane, int places) {
        while (lane.running.size() < places) {
            String next = Iterables.find(lane.waiting.keySet(), id -> lane.running.count(id) < perWorkflow, null);
            if (next == null) {
                return;
            }
            Deque<Waiting> line = requireNonNull(lane.waiting.remove(next));
            start(lane, line.remove(), true);
            if (line.isEmpty()) {
                lane.stalled.remove(next);
            } else {
                lane.waiting.put(next, line);
            }
        }
    }
}
