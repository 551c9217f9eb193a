package berth.api.jersey;

import berth.api.auth.Caller;
import io.dropwizard.auth.AuthFilter;
import jakarta.annotation.Priority;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.container.ContainerRequestContext;
import java.util.Optional;

/**
 * Makes the caller Jersey's principal. The server has already authenticated the request, before reading its body,
 * so that an unknown sender uses no memory and no place among the open requests.
 */
@Priority(Priorities.AUTHENTICATION)
public final class CallerFilter extends AuthFilter<Caller, Caller> {
    public CallerFilter() {
        authenticator = Optional::of;
        authorizer = new RouteAuthorizer();
    }

    @Override
    public void filter(ContainerRequestContext request) {
        if (!authenticate(request, RequestState.of(request).caller(), "Bearer")) {
            throw new IllegalStateException("the server let an unauthenticated request reach a protected route");
        }
    }
}
