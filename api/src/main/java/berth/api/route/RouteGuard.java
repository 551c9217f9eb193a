package berth.api.route;

import berth.api.access.Caller;
import berth.api.access.Role;
import berth.api.json.RequestReader;
import berth.api.json.Scalars;
import berth.model.text.InvalidInputException;
import berth.model.text.Suggestions;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.UriInfo;
import java.io.ByteArrayInputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Runs before one route's method: checks the caller's rights, then that the request has nothing to be ignored. */
final class RouteGuard implements ContainerRequestFilter {
    private final Route route;
    private final boolean takesBody;
    private final List<String> known;
    private final List<String> repeatable;
    private final List<String> adminOnly;

    RouteGuard(Route route) {
        this.route = route;
        takesBody = route.bodyType().isPresent();
        List<QueryParameter> parameters = route.queryParameters();
        known = parameters.stream().map(QueryParameter::name).toList();
        repeatable = parameters.stream()
                .filter(QueryParameter::isRepeatable)
                .map(QueryParameter::name)
                .toList();
        adminOnly = parameters.stream()
                .filter(QueryParameter::adminOnly)
                .map(QueryParameter::name)
                .toList();
    }

    @Override
    public void filter(ContainerRequestContext request) {
        Exchange exchange = Exchange.of(request);
        UriInfo uri = request.getUriInfo();
        MultivaluedMap<String, String> query = uri.getQueryParameters();
        Map<String, String> names = new HashMap<>();
        uri.getPathParameters().forEach((name, values) -> names.put(name, values.get(0)));
        exchange.matched(new Exchange.Match(route, names, knownPartOf(uri.getQueryParameters(false))));

        Needs needs = route.needs();
        if (needs != null) {
            authorize(exchange.knownCaller(), needs, names, query);
            query.forEach(this::checkParameter);
        }
        if (route.isChange() && uri.getPath().endsWith("/")) {
            // DELETE .../volumes/db/attachments/.. reaches us as .../volumes/db/, and must not delete the volume.
            throw new InvalidInputException(
                    "The path ends in a slash, as if a name were missing. Add it, or drop the slash.");
        }
        byte[] body = exchange.takeBody();
        if (takesBody) {
            request.setEntityStream(new ByteArrayInputStream(body));
        } else if (body.length > 0 && !RequestReader.isBlank(body)) {
            throw new InvalidInputException(route + " takes no body. Send none; options go in the query.");
        }
    }

    private void authorize(
            Caller caller, Needs needs, Map<String, String> names, MultivaluedMap<String, String> query) {
        String cluster = names.get("cluster");
        if (cluster != null) {
            caller.requireCluster(cluster);
        }
        if (needs.everyCluster()) {
            caller.requireEveryCluster(route.toString());
        }
        caller.require(needs.value(), route.toString());
        for (String flag : adminOnly) {
            if (query.getOrDefault(flag, List.of()).stream().anyMatch(value -> Scalars.flag(value, flag))) {
                caller.require(Role.ADMIN, "?" + flag + "=true");
            }
        }
    }

    private void checkParameter(String name, List<String> values) {
        if (!known.contains(name)) {
            throw new InvalidInputException(route + " has no query parameter " + InvalidInputException.quote(name)
                    + ". " + (known.isEmpty() ? "It takes none." : Suggestions.hint(name, known)));
        }
        if (values.size() > 1 && !repeatable.contains(name)) {
            throw new InvalidInputException("The query parameter " + name + " appears more than once. Keep one.");
        }
    }

    private String knownPartOf(MultivaluedMap<String, String> encodedQuery) {
        return known.stream()
                .filter(encodedQuery::containsKey)
                .map(name -> name + "=" + encodedQuery.getFirst(name))
                .collect(Collectors.joining("&"));
    }
}
