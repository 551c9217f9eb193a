package berth.temporal;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Pages through the workflows that pass a filter which no search attribute can express. */
public record FilteredList<T>(EntityClient entities, String query, Class<T> type, Predicate<T> filter) {
    private static final int SCAN_PAGE = 500;
    /** How many of a page of Temporal's were read, and that page's token. */
    private static final Pattern TOKEN = Pattern.compile("([0-9]{1,3})\\.(.*)");
    /** After this long a page is answered as it is, so it can be short or empty and still have a next. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    public Page<StoredEntity<T>> page(int limit, @Nullable String after) {
        Matcher token = TOKEN.matcher(after == null ? "0." : after);
        if (!token.matches()) {
            throw EntityClient.badToken();
        }
        Stopwatch took = Stopwatch.createStarted();
        List<StoredEntity<T>> found = new ArrayList<>();
        int skip = Integer.parseInt(token.group(1));
        String position = token.group(2);
        do {
            Page<StoredEntity<T>> page = entities.list(query, type, SCAN_PAGE, position.isEmpty() ? null : position);
            for (int i = skip; i < page.items().size(); i++) {
                if (filter.test(page.items().get(i).state())) {
                    if (found.size() == limit) {
                        return new Page<>(found, i + "." + position);
                    }
                    found.add(page.items().get(i));
                }
            }
            if (page.next() == null) {
                return new Page<>(found, null);
            }
            skip = 0;
            position = page.next();
        } while (took.elapsed().compareTo(PATIENCE) < 0);
        return new Page<>(found, "0." + position);
    }
}
