package berth.api.jersey;

import berth.api.auth.Caller;
import berth.api.auth.Role;
import io.dropwizard.auth.Authorizer;
import jakarta.ws.rs.container.ContainerRequestContext;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks a caller's clusters, role and admin-only flags. It refuses by throwing, so that the 403 can say why. */
final class RouteAuthorizer implements Authorizer<Caller> {
    @Override
    public boolean authorize(Caller caller, String role, @Nullable ContainerRequestContext request) {
        RequestState.Match match = Objects.requireNonNull(
                RequestState.of(Objects.requireNonNull(request)).match());
        ResourceRoute route = match.route();
        String cluster = match.names().get("cluster");
        if (cluster != null) {
            caller.requireCluster(cluster);
        }
        if (route.showsEveryCluster()) {
            caller.requireEveryCluster(route.toString());
        }
        caller.require(Role.parse(role), route.toString());
        for (ResourceRoute.Query flag : route.query()) {
            List<String> values = request.getUriInfo().getQueryParameters().getOrDefault(flag.name(), List.of());
            if (flag.adminOnly()
                    && values.stream().anyMatch(value -> CheckedParamConverters.flag(value, flag.name()))) {
                caller.require(Role.ADMIN, "The " + flag.name() + " option");
            }
        }
        return true;
    }
}
