package berth.api.route;

import berth.api.access.Caller;
import java.util.function.Function;
import org.glassfish.jersey.server.ContainerRequest;
import org.glassfish.jersey.server.model.Parameter;
import org.glassfish.jersey.server.spi.internal.ValueParamProvider;
import org.jspecify.annotations.Nullable;

/** Supplies the {@link Caller} and the {@link Change} to the resource methods that ask for them. */
final class ContextParameters implements ValueParamProvider {
    @Override
    public @Nullable Function<ContainerRequest, ?> getValueProvider(Parameter parameter) {
        if (parameter.getRawType() == Caller.class) {
            return request -> Exchange.of(request).knownCaller();
        }
        if (parameter.getRawType() == Change.class) {
            return request -> Change.of(
                    request.getUriInfo().getQueryParameters().getFirst(Change.WAIT),
                    Exchange.of(request).knownCaller().name());
        }
        return null;
    }

    @Override
    public PriorityType getPriority() {
        return Priority.HIGH;
    }
}
