package berth.api.jersey;

import berth.api.problem.ProblemException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;

/** The requests that wait for a change's work. They hold no thread until it ends. */
public final class PendingAnswers {
    private final Executor writers;
    private final Set<Runnable> refusals = ConcurrentHashMap.newKeySet();

    /** Answers are written on {@code writers}, so that a slow client never blocks the thread that ended the work. */
    public PendingAnswers(Executor writers) {
        this.writers = writers;
    }

    /** The stage for a resource to return: it ends as {@code work} does, unless it is abandoned first. */
    @SuppressWarnings("FutureReturnValueIgnored") // The callback passes a failure on.
    public <T> CompletionStage<T> track(CompletableFuture<T> work) {
        CompletableFuture<T> answer = new CompletableFuture<>();
        Runnable refusal = () -> answer.completeExceptionally(ProblemException.stopping());
        refusals.add(refusal);
        work.whenCompleteAsync(
                (result, failure) -> {
                    refusals.remove(refusal);
                    if (failure == null) {
                        answer.complete(result);
                    } else {
                        answer.completeExceptionally(failure);
                    }
                },
                work.isDone() ? Runnable::run : writers);
        return answer;
    }

    /** Tells every waiting caller to ask again. The work itself goes on. */
    public void abandon() {
        refusals.forEach(writers::execute);
    }
}
