package berth.api.route;

import berth.api.json.Problem;
import berth.api.json.ProblemException;
import jakarta.ws.rs.core.Response;
import java.lang.reflect.InvocationHandler;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.glassfish.jersey.server.model.Invocable;
import org.glassfish.jersey.server.spi.internal.ResourceMethodInvocationHandlerProvider;
import org.jspecify.annotations.Nullable;

/** The requests whose resource method returned a future. They hold no thread until it completes. */
public final class Waits implements ResourceMethodInvocationHandlerProvider {
    private final Executor writers;
    private final Set<Runnable> dismissals = ConcurrentHashMap.newKeySet();

    /** Answers are written on {@code writers}, so that a slow client never blocks whoever completes the future. */
    public Waits(Executor writers) {
        this.writers = writers;
    }

    @Override
    public @Nullable InvocationHandler create(Invocable invocable) {
        if (invocable.getRawResponseType() != CompletableFuture.class) {
            return null;
        }
        return (resource, method, arguments) -> follow((CompletableFuture<?>) method.invoke(resource, arguments));
    }

    /** Tells every waiting caller to ask again. The work itself goes on. */
    public void abandon() {
        List<Runnable> due = List.copyOf(dismissals);
        dismissals.clear();
        due.forEach(writers::execute);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback passes a failure on.
    private CompletableFuture<Object> follow(CompletableFuture<?> work) {
        CompletableFuture<Object> reply = new CompletableFuture<>();
        Runnable dismissal = () -> reply.completeExceptionally(new ProblemException(Problem.stopping()));
        dismissals.add(dismissal);
        work.whenCompleteAsync(
                (result, failure) -> {
                    dismissals.remove(dismissal);
                    if (failure == null) {
                        reply.complete(result instanceof Outcome<?> outcome ? answer(outcome) : result);
                    } else {
                        reply.completeExceptionally(failure);
                    }
                },
                work.isDone() ? Runnable::run : writers);
        return reply;
    }

    private static Response answer(Outcome<?> outcome) {
        return (outcome.finished() ? Response.ok() : Response.accepted())
                .entity(outcome.body())
                .build();
    }
}
