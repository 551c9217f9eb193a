package berth.client.volume.apply;

import java.util.List;
import java.util.stream.Stream;

/**
 * What a PUT would do to one volume or class, as {@code --diff --json} prints it.
 *
 * @param kind {@code volume} or {@code class}
 * @param origin the file and line
 * @param outcome one of {@link #OUTCOMES}
 */
public record Comparison(String kind, String id, String origin, String outcome, List<Difference> differences) {
    static final String CREATE = "create";
    static final String REGISTER = "register";
    static final String UNCHANGED = "unchanged";
    static final List<String> OUTCOMES =
            List.of(CREATE, REGISTER, Difference.CHANGE, Difference.REFUSED, Difference.UNKNOWN, UNCHANGED);

    /** {@code action} is the outcome unless something is refused. */
    static Comparison ofNew(String kind, String id, String origin, String action, List<Difference> differences) {
        boolean refused = differences.stream().anyMatch(each -> each.is(Difference.REFUSED));
        return new Comparison(kind, id, origin, refused ? Difference.REFUSED : action, differences);
    }

    /** One refused field stops the whole PUT, and one that could not be compared rules out "unchanged". */
    static Comparison ofExisting(String kind, String id, String origin, List<Difference> differences) {
        String outcome = Stream.of(Difference.REFUSED, Difference.CHANGE, Difference.UNKNOWN)
                .filter(candidate -> differences.stream().anyMatch(each -> each.is(candidate)))
                .findFirst()
                .orElse(UNCHANGED);
        return new Comparison(kind, id, origin, outcome, differences);
    }

    public boolean wouldBeRefused() {
        return outcome.equals(Difference.REFUSED);
    }
}
