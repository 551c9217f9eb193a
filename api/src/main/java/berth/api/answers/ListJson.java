package berth.api.answers;

import berth.api.json.Doc;
import berth.temporal.Page;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One page of a list. */
public record ListJson<T>(
        List<T> items,

        @Doc("Pass it as ?after= for the next page. Absent on the last.") @Nullable
        String next) {

    public static <V, T> ListJson<T> of(Page<V> page, Function<V, T> toJson) {
        return new ListJson<>(page.items().stream().map(toJson).toList(), page.next());
    }
}
