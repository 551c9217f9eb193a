package berth.client.volume.apply;

import org.jspecify.annotations.Nullable;

/**
 * What a PUT would do to one field, as {@code --diff --json} prints it.
 *
 * @param from the cluster's value, if it has one
 * @param to the value after the PUT, if there is one
 * @param outcome {@link #CHANGE}, {@link #UNKNOWN} or {@link #REFUSED}
 */
public record Difference(
        String field,
        @Nullable String from,
        @Nullable String to,
        String outcome,
        @Nullable String reason) {
    static final String CHANGE = "change";
    static final String UNKNOWN = "unknown";
    static final String REFUSED = "refused";

    /** For a cause that is no change of value, such as a plugin that does not exist. */
    static Difference refusal(String field, String reason) {
        return new Difference(field, null, null, REFUSED, reason);
    }

    Difference refused(String why) {
        return new Difference(field, from, to, REFUSED, why);
    }

    Difference unknown(String why) {
        return new Difference(field, from, to, UNKNOWN, why);
    }

    boolean is(String other) {
        return outcome.equals(other);
    }

    /** {@code parameters} of {@code parameters.type}. */
    String topField() {
        return field.split("\\.", 2)[0];
    }
}
