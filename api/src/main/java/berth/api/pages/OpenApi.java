package berth.api.pages;

import berth.api.json.Doc;
import berth.api.json.Field;
import berth.api.json.Problem;
import berth.api.route.Needs;
import berth.api.route.Outcome;
import berth.api.route.QueryParameter;
import berth.api.route.Route;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;

/** Writes the OpenAPI 3 document from the routes, and from the records that they take and return. */
final class OpenApi {
    private static final String INTRODUCTION = """
            berth attaches CSI volumes to hosts, durably.

            Every change is idempotent. It answers 200 when it has finished, or 202 with the current state when \
            `wait` runs out, and then the work goes on. Errors are RFC 9457 problem documents with a stable `code`. \
            Names have 1 to 128 letters, digits, dots, underscores, hyphens and square brackets, and start with a \
            letter or digit. Clients must tolerate new fields and new values. Tokens are needed only if the API was \
            started with `--tokens-file`.""";

    private static final Pattern PATH_PARAMETER = Pattern.compile("\\{(\\w+)}");

    private final Schemas schemas = new Schemas();

    private OpenApi() {}

    static ObjectNode describe(List<?> resources) {
        OpenApi api = new OpenApi();
        ObjectNode document = Schemas.object().put("openapi", "3.0.3");
        document.putObject("info").put("title", "berth").put("version", "v1").put("description", INTRODUCTION);
        // The reference shows its sections in this order.
        resources.forEach(each -> document.withArrayProperty("tags").addObject().put("name", tagOf(each.getClass())));
        for (Route route : Route.allOf(resources)) {
            document.withObjectProperty("paths")
                    .withObjectProperty(route.path())
                    .set(route.verb().toLowerCase(Locale.ROOT), api.operation(route));
        }
        ObjectNode components = document.putObject("components");
        components.putObject("schemas").setAll(api.schemas.components());
        components.withObject("/securitySchemes/token").put("type", "http").put("scheme", "bearer");
        return document;
    }

    private ObjectNode operation(Route route) {
        ObjectNode operation =
                Schemas.object().put("operationId", route.method().getName()).put("summary", docOf(route.method()));
        operation.putArray("tags").add(tagOf(route.method().getDeclaringClass()));
        Needs needs = route.needs();
        if (needs != null) {
            String scope = needs.everyCluster() ? ", in every cluster" : "";
            operation.put("description", "Needs the " + needs.value() + " role" + scope + ".");
            operation.putArray("security").addObject().putArray("token");
        }
        operation.set("parameters", parameters(route));
        route.bodyType().ifPresent(type -> operation.set("requestBody", requestBody(type)));
        return operation.set("responses", responses(route));
    }

    /** Its example has the required fields only: one made up from all fields would contradict itself. */
    private ObjectNode requestBody(Class<?> type) {
        ObjectNode body = content(Schemas.object(), MediaType.APPLICATION_JSON, type);
        ObjectNode example = body.withObject("/content/application~1json/example");
        Field.allOf(type).stream().filter(Field::required).forEach(field -> example.put(field.name(), "NAME"));
        return body.put("required", !example.isEmpty());
    }

    private ArrayNode parameters(Route route) {
        ArrayNode all = Schemas.object().arrayNode();
        PATH_PARAMETER
                .matcher(route.path())
                .results()
                .forEach(name -> add(all, name.group(1), "path", String.class).put("required", true));
        for (QueryParameter parameter : route.queryParameters()) {
            add(all, parameter.name(), "query", parameter.type())
                    .put("description", parameter.doc() + (parameter.adminOnly() ? " Needs the admin role." : ""));
        }
        return all;
    }

    private ObjectNode add(ArrayNode parameters, String name, String place, Type type) {
        return parameters.addObject().put("name", name).put("in", place).set("schema", schemas.of(type));
    }

    private ObjectNode responses(Route route) {
        Produces produces = route.method().getAnnotation(Produces.class);
        String mediaType = produces == null ? MediaType.APPLICATION_JSON : produces.value()[0];
        Type type = route.method().getGenericReturnType();
        if (Field.rawOf(type) == CompletableFuture.class) {
            type = Field.contentOf(type);
        }
        boolean mayBeUnfinished = Field.rawOf(type) == Outcome.class;
        Type body = mayBeUnfinished ? Field.contentOf(type) : type;

        ObjectNode responses = Schemas.object();
        content(responses.putObject("200"), mediaType, body).put("description", "Done.");
        if (mayBeUnfinished) {
            content(responses.putObject("202"), mediaType, body)
                    .put("description", "The wait ran out. This is the current state, and the work goes on.");
        }
        content(responses.putObject("default"), Problem.MEDIA_TYPE, Problem.class)
                .put("description", "Refused or failed. The detail names the cause and the remedy.");
        return responses;
    }

    private ObjectNode content(ObjectNode parent, String mediaType, Type type) {
        parent.putObject("content").putObject(mediaType).set("schema", schemas.of(type));
        return parent;
    }

    private static String tagOf(Class<?> resource) {
        return resource.getSimpleName().replace("Resource", "");
    }

    private static String docOf(AnnotatedElement element) {
        return Objects.requireNonNull(element.getAnnotation(Doc.class), () -> element + " has no @Doc")
                .value();
    }
}
