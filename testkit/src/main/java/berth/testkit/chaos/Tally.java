package berth.testkit.chaos;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** What has happened in a run so far, and what has gone wrong. */
public final class Tally {
    public enum Group {
        /** Changes that the API acknowledged. */
        OPERATIONS,
        /** Requests that it refused or left undecided. */
        OTHER_ANSWERS,
        KILLS,
        /** Fences, drains and reboots. */
        NODE_OUTAGES,
        /** Of Temporal's database, by what happened to a node since the copy. */
        RESTORES,
        OTHER_DISRUPTIONS,
        TERMINATIONS,
        MISHAPS,
        DRIVER_FAULTS,
        CHECKS
    }

    private final Map<Group, Map<String, Integer>> counts = new ConcurrentHashMap<>();
    private final List<String> violations = new CopyOnWriteArrayList<>();

    void count(Group group, String what) {
        counts.computeIfAbsent(group, absent -> new ConcurrentHashMap<>()).merge(what, 1, Integer::sum);
    }

    static String words(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    void violation(String what) {
        violations.add(what);
    }

    public SortedMap<String, Integer> of(Group group) {
        return new TreeMap<>(counts.getOrDefault(group, Map.of()));
    }

    public int total(Group group) {
        return of(group).values().stream().mapToInt(Integer::intValue).sum();
    }

    public List<String> violations() {
        return List.copyOf(violations);
    }
}
