package berth.workflows.volume.state;

import berth.model.report.TimelineEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** A volume's last transitions. They are kept in its state, so that a new run still shows them. */
public final class Timeline {
    private static final int LENGTH = 40;

    private final List<TimelineEntry> entries = new ArrayList<>();

    /** False until its entries have first gone into the history, which 0.1.0 did not keep them in. */
    private boolean inHistory;

    private final transient List<TimelineEntry> unrecorded = new ArrayList<>();

    /** Of failures that repeat, only the first and the latest are kept, so that they crowd nothing out. */
    void add(TimelineEntry entry) {
        if (inHistory) {
            unrecorded.add(entry);
        }
        int size = entries.size();
        if (size >= 2 && alike(entries.get(size - 2), entry) && alike(entries.get(size - 1), entry)) {
            entries.remove(size - 1);
        }
        entries.add(entry);
        if (entries.size() > LENGTH) {
            entries.remove(0);
        }
    }

    public List<TimelineEntry> entries() {
        return List.copyOf(entries);
    }

    public boolean inHistory() {
        return inHistory;
    }

    public List<TimelineEntry> takeUnrecorded() {
        List<TimelineEntry> taken = List.copyOf(inHistory ? unrecorded : entries);
        unrecorded.clear();
        inHistory = true;
        return taken;
    }

    /** Keeps the first and the last of failures that repeat. */
    public static List<TimelineEntry> withoutRepeats(List<TimelineEntry> all) {
        return IntStream.range(0, all.size())
                .filter(i -> i == 0
                        || i == all.size() - 1
                        || !alike(all.get(i - 1), all.get(i))
                        || !alike(all.get(i), all.get(i + 1)))
                .mapToObj(all::get)
                .toList();
    }

    private static boolean alike(TimelineEntry one, TimelineEntry other) {
        return one.error() != null
                && other.error() != null
                && one.what().equals(other.what())
                && Objects.equals(one.node(), other.node())
                && one.error().code() == other.error().code();
    }
}
