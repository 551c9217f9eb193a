package berth.api.jersey;

import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.DynamicFeature;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.core.MultivaluedMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Notes which route a request matched, before authorization, and checks the request against it afterwards. */
public final class RouteFeature implements DynamicFeature {
    private final List<ResourceRoute> routes;

    public RouteFeature(List<ResourceRoute> routes) {
        this.routes = routes;
    }

    @Override
    public void configure(ResourceInfo resource, FeatureContext context) {
        routes.stream()
                .filter(route -> route.method().equals(resource.getResourceMethod()))
                .forEach(route -> context.register(new MatchFilter(route), Priorities.AUTHENTICATION - 1)
                        .register(new StrictRequestFilter(route), Priorities.USER));
    }

    private record MatchFilter(ResourceRoute route) implements ContainerRequestFilter {
        @Override
        public void filter(ContainerRequestContext request) {
            Map<String, String> names = new HashMap<>();
            request.getUriInfo().getPathParameters().forEach((name, values) -> names.put(name, values.get(0)));
            MultivaluedMap<String, String> encoded = request.getUriInfo().getQueryParameters(false);
            String query = route.query().stream()
                    .map(ResourceRoute.Query::name)
                    .filter(encoded::containsKey)
                    .map(name -> name + "=" + encoded.getFirst(name))
                    .collect(Collectors.joining("&"));
            RequestState.of(request).matched(new RequestState.Match(route, names, query));
        }
    }
}
