package berth.workflows.volume.state;

import berth.model.report.TimelineEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A volume's last transitions. They are kept in its state, so that a new run still shows them. */
public final class Timeline {
    private static final int LENGTH = 40;

    private final List<TimelineEntry> entries = new ArrayList<>();

    /** Of failures that repeat, only the first and the latest are kept, so that they crowd nothing out. */
    void add(TimelineEntry entry) {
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

    private static boolean alike(TimelineEntry one, TimelineEntry other) {
        return one.error() != null
                && other.error() != null
                && one.what().equals(other.what())
                && Objects.equals(one.node(), other.node())
                && one.error().code() == other.error().code();
    }
}
