package berth.api.route;

import berth.model.text.InvalidInputException;
import berth.temporal.Page;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which part of a list is asked for. A resource method takes it as a {@code @Context} parameter. */
public record Paging(int limit, @Nullable String after) {
    public static final int LARGEST_LIMIT = 1000;

    static final QueryParameter LIMIT = new QueryParameter(
            "limit", int.class, "The most items to answer: 100 by default, and never more than 1000.", false);
    static final QueryParameter AFTER =
            new QueryParameter("after", String.class, "The `next` of the page before.", false);

    private static final int USUAL_LIMIT = 100;
    private static final String COUNT = "0*[1-9][0-9]{0,8}";

    static Paging of(@Nullable String limit, @Nullable String after) {
        if (limit != null && !limit.matches(COUNT)) {
            throw new InvalidInputException(
                    "limit " + InvalidInputException.quote(limit) + " is not a count. Give one from 1 to 1000.");
        }
        return new Paging(
                limit == null ? USUAL_LIMIT : Math.min(LARGEST_LIMIT, Integer.parseInt(limit)),
                after == null || after.isEmpty() ? null : after);
    }

    /** Cuts this page from a list that is short enough to have been read whole. */
    public <T> Page<T> cut(List<T> all) {
        if (after != null && !after.matches(COUNT)) {
            throw new InvalidInputException("after is not a token of this list. Pass the next of the page before.");
        }
        int from = Math.min(all.size(), after == null ? 0 : Integer.parseInt(after));
        int to = Math.min(all.size(), from + limit);
        return new Page<>(all.subList(from, to), to < all.size() ? Integer.toString(to) : null);
    }
}
