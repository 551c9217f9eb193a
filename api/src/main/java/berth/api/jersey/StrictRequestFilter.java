package berth.api.jersey;

import berth.api.json.BodyBinder;
import berth.model.text.InvalidInputException;
import berth.model.text.Suggestions;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import java.io.ByteArrayInputStream;
import java.util.List;

/** Refuses what Jersey would silently ignore: an unknown or repeated parameter, a final slash, a needless body. */
final class StrictRequestFilter implements ContainerRequestFilter {
    private final ResourceRoute route;
    private final List<String> known;
    private final boolean takesBody;

    StrictRequestFilter(ResourceRoute route) {
        this.route = route;
        known = route.query().stream().map(ResourceRoute.Query::name).toList();
        takesBody = route.bodyType().isPresent();
    }

    @Override
    public void filter(ContainerRequestContext request) {
        if (route.role() != null) {
            request.getUriInfo().getQueryParameters().forEach(this::checkParameter);
        }
        if (!route.verb().equals(HttpMethod.GET)
                && request.getUriInfo().getPath().endsWith("/")) {
            // DELETE .../volumes/db/attachments/.. reaches us as .../volumes/db/, and must not delete the volume.
            throw new InvalidInputException(
                    "The path ends in a slash, as if a name were missing. Add it, or drop the slash.");
        }
        byte[] body = RequestState.of(request).takeBody();
        if (takesBody) {
            request.setEntityStream(new ByteArrayInputStream(body));
        } else if (body.length > 0 && !BodyBinder.isBlank(body)) {
            throw new InvalidInputException(route + " takes no body. Send none; options go in the query.");
        }
    }

    private void checkParameter(String name, List<String> values) {
        if (!known.contains(name)) {
            throw new InvalidInputException(route + " has no query parameter " + InvalidInputException.quote(name)
                    + ". " + (known.isEmpty() ? "It takes none." : Suggestions.hint(name, known)));
        }
        if (values.size() > 1 && route.query().get(known.indexOf(name)).type() != List.class) {
            throw new InvalidInputException("The query parameter " + name + " appears more than once. Keep one.");
        }
    }
}
