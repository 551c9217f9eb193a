package berth.api.service.change;

import static org.assertj.core.api.Assertions.assertThat;

import berth.api.service.change.ChangeTarget.Lane;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChangeQueueTest {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    private final Map<String, ChangeQueue.Turn> started = new LinkedHashMap<>();
    private Instant now = START;
    private final ChangeQueue queue = new ChangeQueue(2, () -> now);

    @Test
    void aCrowdOfAttachesDelaysNoRenewalAndNoDetach() {
        IntStream.range(0, 1000).forEach(i -> add("attach" + i, Lane.OTHER, "volume" + i));
        add("renewal", Lane.RENEWAL, "owner");
        add("detach", Lane.RELEASE, "volume999");

        assertThat(started).hasSize(Lane.OTHER.places() + 2).containsKeys("renewal", "detach");
    }

    @Test
    void attachesGiveUpPlacesForAWhileAfterASlowRenewal() {
        IntStream.range(0, 100).forEach(i -> add("attach" + i, Lane.OTHER, "volume" + i));
        add("renewal", Lane.RENEWAL, "owner");
        now = START.plusSeconds(1);
        end("renewal", true);
        List<String> first =
                started.keySet().stream().limit(Lane.OTHER.places()).toList();
        first.forEach(name -> end(name, true));
        started.keySet().removeAll(first);
        started.remove("renewal");
        assertThat(started).hasSize(ChangeQueue.PLACES_WHILE_YIELDING);

        now = START.plusSeconds(20);
        add("late", Lane.OTHER, "other");
        assertThat(started).hasSize(Lane.OTHER.places()).doesNotContainKey("late");
    }

    @Test
    void oneBusyWorkflowLeavesRoomAndKeepsItsOrder() {
        List.of("a", "b", "c", "d").forEach(name -> add(name, Lane.OTHER, "shared"));
        add("unrelated", Lane.OTHER, "other");
        end("b", true);
        end("a", true);

        assertThat(started.keySet()).containsExactly("a", "b", "unrelated", "c", "d");
    }

    @Test
    void aChangeThatWaitedCountsAsNewUnlessItsReleaseWentFirst() {
        add("first", Lane.OTHER, "db");
        add("second", Lane.OTHER, "db");
        add("given up", Lane.OTHER, "db", "db/a");
        add("wanted", Lane.OTHER, "db", "db/b");
        add("detach", Lane.RELEASE, "db", "db/a");
        now = START.plusSeconds(60);
        end("first", true);
        end("second", true);

        assertThat(started.get("first").freshAt()).isNull();
        assertThat(started.get("given up").freshAt()).isNull();
        assertThat(started.get("wanted").freshAt()).isEqualTo(now);
    }

    @Test
    void theTimeToA503RunsOnlyWhileNothingGetsThrough() {
        List.of("a", "b", "c", "d").forEach(name -> add(name, Lane.OTHER, "db"));
        now = START.plusSeconds(60);
        end("a", true);
        end("b", false);

        assertThat(started.get("c").stalledSince()).isEqualTo(now);
        assertThat(started.get("d").stalledSince()).isEqualTo(START);
    }

    private void add(String name, Lane lane, String workflowId, String... subjects) {
        queue.add(new ChangeTarget(lane, workflowId, List.of(subjects)), turn -> started.put(name, turn));
    }

    private void end(String name, boolean gotThrough) {
        started.get(name).end().accept(gotThrough);
    }
}
