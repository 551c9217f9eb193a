package berth.api.resources;

import berth.api.jersey.PendingAnswers;
import berth.api.jersey.RequestState;
import berth.api.service.change.ChangeContext;
import berth.api.service.change.ChangeResult;
import berth.model.id.ClusterId;
import berth.model.text.Durations;
import berth.model.text.InvalidInputException;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.SecurityContext;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What every PUT, POST and DELETE has: a cluster, a caller and a wait. */
public final class ChangeParams {
    private static final Duration USUAL_WAIT = Duration.ofSeconds(30);
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

    @PathParam("cluster")
    public @Nullable String cluster;

    @QueryParam("wait")
    @Parameter(
            description = "How long to wait for the work to finish: 30s by default, 10m at most.",
            schema = @Schema(type = "string", example = "30s"))
    public @Nullable String wait;

    private final SecurityContext security;
    private final PendingAnswers pending;
    private final RequestState request;

    public ChangeParams(
            @Context SecurityContext security,
            @Context PendingAnswers pending,
            @Context ContainerRequestContext request) {
        this.request = RequestState.of(request);
        this.security = security;
        this.pending = pending;
    }

    public ClusterId cluster() {
        return new ClusterId(Objects.requireNonNull(cluster));
    }

    public ChangeContext context() {
        Duration maxWait = wait == null ? USUAL_WAIT : Durations.parse(wait, "wait");
        if (maxWait.compareTo(LONGEST_WAIT) > 0) {
            throw new InvalidInputException("wait is at most 10m. To wait longer, repeat the request after its 202.");
        }
        return new ChangeContext(
                cluster(), security.getUserPrincipal().getName(), request.readAt(), maxWait, request.clientWaits());
    }

    /** Answers 200 if the work finishes within the wait, else 202, with the current state either way. */
    public <V, T> CompletionStage<ChangeResult<T>> answer(
            CompletableFuture<ChangeResult<V>> work, Function<V, T> toJson) {
        return pending.track(
                work.thenApply(result -> new ChangeResult<>(toJson.apply(result.value()), result.finished())));
    }
}
