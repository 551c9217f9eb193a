package berth.client.volume.apply;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Words comparisons for people. */
public final class DiffReport {
    private DiffReport() {}

    /** Each volume or class that is not known to be unchanged, and then the counts. */
    public static List<String> lines(List<Comparison> comparisons) {
        List<String> lines = new ArrayList<>();
        for (Comparison each : comparisons) {
            if (!each.outcome().equals(Comparison.UNCHANGED)) {
                lines.add(each.kind() + " " + each.id() + ": " + each.outcome() + " (" + each.origin() + ")");
                each.differences().forEach(difference -> lines.add("  " + line(difference)));
            }
        }
        lines.add(lines.isEmpty() ? "No differences: " + comparisons.size() + " unchanged." : counts(comparisons));
        return lines;
    }

    private static String line(Difference difference) {
        String field = difference.field();
        String why = difference.reason() == null ? "" : " " + difference.reason();
        if (difference.is(Difference.UNKNOWN)) {
            return "? " + field + ": unknown." + why;
        }
        String from = difference.from();
        String to = difference.to();
        if (difference.is(Difference.REFUSED)) {
            String values = from == null && to == null
                    ? ""
                    : (from == null ? "(none)" : from) + " -> " + (to == null ? "(none)" : to) + " is ";
            return "! " + field + ": " + values + "refused." + why;
        }
        if (from == null || to == null) {
            return from == null ? "+ " + field + ": " + to : "- " + field + ": " + from;
        }
        return "~ " + field + ": " + from + " -> " + to;
    }

    private static String counts(List<Comparison> comparisons) {
        StringJoiner counts = new StringJoiner(", ", "", ".");
        for (String outcome : Comparison.OUTCOMES) {
            long count = comparisons.stream()
                    .filter(each -> each.outcome().equals(outcome))
                    .count();
            boolean isVerb = List.of(Comparison.CREATE, Comparison.REGISTER, Difference.CHANGE)
                    .contains(outcome);
            if (count > 0) {
                counts.add(count + (isVerb ? " to " : " ") + outcome);
            }
        }
        return counts.toString();
    }
}
