package berth.api.route;

import berth.api.access.Caller;
import berth.api.service.change.ChangeContext;
import berth.model.id.ClusterId;
import berth.model.text.Durations;
import berth.model.text.InvalidInputException;
import java.time.Duration;
import java.util.function.Function;
import org.glassfish.jersey.server.ContainerRequest;
import org.glassfish.jersey.server.model.Parameter;
import org.glassfish.jersey.server.spi.internal.ValueParamProvider;
import org.jspecify.annotations.Nullable;

/** Supplies a {@link Caller}, a {@link ChangeContext} or a {@link Paging} to a resource method's {@code @Context}. */
final class ContextParameters implements ValueParamProvider {
    static final QueryParameter WAIT = new QueryParameter(
            "wait", Duration.class, "How long to wait for the work to finish: 30s by default, 10m at most.", false);

    private static final Duration USUAL_WAIT = Duration.ofSeconds(30);
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

    @Override
    public @Nullable Function<ContainerRequest, ?> getValueProvider(Parameter parameter) {
        if (parameter.getRawType() == Caller.class) {
            return request -> Exchange.of(request).knownCaller();
        } else if (parameter.getRawType() == ChangeContext.class) {
            return ContextParameters::change;
        } else if (parameter.getRawType() == Paging.class) {
            return request -> Paging.of(valueOf(Paging.LIMIT, request), valueOf(Paging.AFTER, request));
        }
        return null;
    }

    @Override
    public PriorityType getPriority() {
        return Priority.HIGH;
    }

    private static ChangeContext change(ContainerRequest request) {
        String wait = valueOf(WAIT, request);
        Duration patience = wait == null ? USUAL_WAIT : Durations.parse(wait, WAIT.name());
        if (patience.compareTo(LONGEST_WAIT) > 0) {
            throw new InvalidInputException("wait is at most 10m. To wait longer, repeat the request after its 202.");
        }
        ClusterId cluster =
                new ClusterId(request.getUriInfo().getPathParameters().getFirst("cluster"));
        return new ChangeContext(cluster, Exchange.of(request).knownCaller().name(), patience);
    }

    private static @Nullable String valueOf(QueryParameter parameter, ContainerRequest request) {
        return request.getUriInfo().getQueryParameters().getFirst(parameter.name());
    }
}
