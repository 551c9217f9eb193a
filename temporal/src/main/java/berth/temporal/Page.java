package berth.temporal;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Part of a list. {@code next} is absent on the last. */
public record Page<T>(List<T> items, @Nullable String next) {
    public <R> Page<R> map(Function<List<T>, List<R>> convert) {
        return new Page<>(convert.apply(items), next);
    }
}
