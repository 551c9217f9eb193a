package berth.api.route;

import berth.api.service.change.ChangeResult;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** What a change answers: 200 if it has finished, else 202, with the thing's current state either way. */
public record Outcome<T>(boolean finished, T body) {

    public static <V, T> CompletableFuture<Outcome<T>> of(CompletableFuture<ChangeResult<V>> work, Function<V, T> toJson) {
        return work.thenApply(answer -> new Outcome<>(answer.finished(), toJson.apply(answer.value())));
    }
}
