package berth.workflows.freeze.rules;

import berth.model.Ordered;
import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.report.RecoveryEntry;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One freeze: why it began, which nodes have reported, what that changed, and what is still awaited. */
public final class FreezeState {
    /** The memo is written whole. */
    private static final int MOST_ENTRIES = 2000;

    private static final int MOST_NAMED = 20;

    public enum Cause {
        /** Temporal has gone back to older records. */
        OLDER_RECORDS,
        /** The nodes are not known, as after a total loss or the restore of a backup file. */
        LOST_RECORDS,
        @JsonEnumDefaultValue
        BY_HAND
    }

    private final ClusterId cluster;
    private final Instant since;
    private final Map<Cause, String> causes = new TreeMap<>();
    private final Set<NodeId> reported = new TreeSet<>();
    private final List<RecoveryEntry> entries = new ArrayList<>();
    private int omitted;
    private boolean surveyed;
    private List<String> awaited = List.of();
    private @Nullable Instant thawedAt;
    private @Nullable String thawedBy;

    @JsonCreator
    public FreezeState(@JsonProperty("cluster") ClusterId cluster, @JsonProperty("since") Instant since) {
        this.cluster = cluster;
        this.since = since;
    }

    /** After another restore, every node must report again. The causes and the entries stay. */
    public FreezeState again(Instant now) {
        FreezeState next = new FreezeState(cluster, now);
        next.causes.putAll(causes);
        next.entries.addAll(entries);
        next.omitted = omitted;
        return next;
    }

    public ClusterId cluster() {
        return cluster;
    }

    public Instant since() {
        return since;
    }

    public boolean frozen() {
        return thawedAt == null;
    }

    public boolean has(Cause cause) {
        return causes.containsKey(cause);
    }

    public boolean hasReported(NodeId node) {
        return reported.contains(node);
    }

    public Set<NodeId> reported() {
        return Ordered.copy(reported);
    }

    public List<RecoveryEntry> entries() {
        return List.copyOf(entries);
    }

    /** How many entries there was no room for. */
    public int omitted() {
        return omitted;
    }

    public @Nullable Instant thawedAt() {
        return thawedAt;
    }

    public @Nullable String thawedBy() {
        return thawedBy;
    }

    public boolean thawsByItself() {
        return !has(Cause.LOST_RECORDS) && !has(Cause.BY_HAND);
    }

    public boolean followsRestore() {
        return has(Cause.OLDER_RECORDS) || has(Cause.LOST_RECORDS);
    }

    /** {@code why} is a sentence. */
    public void add(Cause cause, String why) {
        causes.putIfAbsent(cause, why);
    }

    public void reportedBy(NodeId node, List<RecoveryEntry> found) {
        reported.add(node);
        Set<RecoveryEntry> known = new HashSet<>(entries);
        for (RecoveryEntry entry : found) {
            if (entries.size() >= MOST_ENTRIES) {
                omitted++;
            } else if (known.add(entry)) {
                entries.add(entry);
            }
        }
    }

    /** Takes a sentence for each thing that is awaited, and returns whether they have changed. */
    public boolean awaits(List<String> sentences) {
        List<String> shown = sentences.size() <= MOST_NAMED
                ? List.copyOf(sentences)
                : Stream.concat(
                                sentences.stream().limit(MOST_NAMED),
                                Stream.of("And " + (sentences.size() - MOST_NAMED) + " more."))
                        .toList();
        boolean changed = !surveyed || !shown.equals(awaited);
        surveyed = true;
        awaited = shown;
        return changed;
    }

    public void thaw(String by, Instant now) {
        if (frozen()) {
            thawedAt = now;
            thawedBy = by;
        }
    }

    public String causes() {
        return String.join(" ", causes.values());
    }

    public String reason() {
        String waits =
                surveyed ? String.join(" ", awaited) : "No cluster worker has checked yet which nodes have reported.";
        String ends = thawsByItself()
                ? "It thaws by itself."
                : has(Cause.LOST_RECORDS)
                        ? "Only you know which hosts there are. Once each has reported (berth cluster recovery), run: berth cluster thaw"
                        : "To lift the freeze, run: berth cluster thaw";
        return Stream.of(causes(), waits, ends).filter(part -> !part.isEmpty()).collect(Collectors.joining(" "));
    }
}
