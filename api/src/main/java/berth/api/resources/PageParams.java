package berth.api.resources;

import berth.model.rest.common.ListJson;
import berth.model.text.InvalidInputException;
import berth.temporal.Page;
import berth.temporal.SharedReads;
import io.swagger.v3.oas.annotations.Parameter;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.UriInfo;
import java.net.URI;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which part of a list is asked for. The fields are text, so that a mistake in one gets our own message. */
public final class PageParams {
    private static final int USUAL_LIMIT = 100;
    private static final int LARGEST_LIMIT = 1000;
    private static final Pattern COUNT = Pattern.compile("0*[1-9][0-9]{0,8}");

    @QueryParam("limit")
    @Parameter(description = "The most items to answer: 100 by default, and never more than 1000.")
    public @Nullable String limit;

    @QueryParam("after")
    @Parameter(description = "The `next` of the page before.")
    public @Nullable String after;

    private final SharedReads shared;
    private final URI question;

    public PageParams(@Context SharedReads shared, @Context UriInfo request) {
        this.shared = shared;
        this.question = request.getRequestUri();
    }

    /** Answers with the page that {@code list} returns for this limit and token. All callers share it. */
    public <V, T> ListJson<T> answer(BiFunction<Integer, @Nullable String, Page<V>> list, Function<V, T> toJson) {
        return page((count, token) -> shared.read(question, () -> list.apply(count, token)), toJson);
    }

    /** As {@link #slice}, for a list that depends on who asks. */
    public <V, T> ListJson<T> sliceOwn(Supplier<List<V>> list, Function<V, T> toJson) {
        return page((count, token) -> slice(list.get(), count, token), toJson);
    }

    private <V, T> ListJson<T> page(BiFunction<Integer, @Nullable String, Page<V>> list, Function<V, T> toJson) {
        Page<V> page = list.apply(
                limit == null ? USUAL_LIMIT : count(limit, "limit"), after == null || after.isEmpty() ? null : after);
        return new ListJson<>(page.items().stream().map(toJson).toList(), page.next());
    }

    /** Answers with a part of a list that is short enough to be read whole. Its tokens are offsets. */
    public <V, T> ListJson<T> slice(Supplier<List<V>> list, Function<V, T> toJson) {
        return answer((count, token) -> slice(list.get(), count, token), toJson);
    }

    private static <V> Page<V> slice(List<V> all, int count, @Nullable String token) {
        if (token != null && !COUNT.matcher(token).matches()) {
            throw new InvalidInputException("after is not a token of this list. Pass the next of the page before.");
        }
        int from = Math.min(all.size(), token == null ? 0 : Integer.parseInt(token));
        int to = Math.min(all.size(), from + count);
        return new Page<>(all.subList(from, to), to < all.size() ? Integer.toString(to) : null);
    }

    static int count(String text, String field) {
        if (!COUNT.matcher(text).matches()) {
            throw new InvalidInputException(
                    field + " " + InvalidInputException.quote(text) + " is not a count. Give one from 1 to 1000.");
        }
        return Math.min(LARGEST_LIMIT, Integer.parseInt(text));
    }
}
