package berth.api.pages;

import berth.api.jersey.ResourceRoute;
import berth.model.rest.ProblemJson;
import berth.model.rest.volume.ScheduleBody;
import berth.model.rest.volume.SnapshotBody;
import berth.model.rest.volume.VolumeBody;
import io.swagger.v3.core.converter.AnnotatedType;
import io.swagger.v3.core.converter.ModelConverters;
import io.swagger.v3.core.converter.ResolvedSchema;
import io.swagger.v3.core.util.Json;
import io.swagger.v3.jaxrs2.Reader;
import io.swagger.v3.oas.annotations.tags.Tag;
import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.Operation;
import io.swagger.v3.oas.models.PathItem;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.IntegerSchema;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.parameters.Parameter;
import io.swagger.v3.oas.models.parameters.RequestBody;
import io.swagger.v3.oas.models.responses.ApiResponse;
import io.swagger.v3.oas.models.responses.ApiResponses;
import io.swagger.v3.oas.models.security.SecurityRequirement;
import io.swagger.v3.oas.models.security.SecurityScheme;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;

/** Has swagger-core read the resources, and adds what all routes share: roles, the 202 and problem documents. */
final class OpenApiDocument {
    private static final String INTRODUCTION = """
            berth attaches CSI volumes to hosts, durably.

            Every change is idempotent. It answers 200 when it has finished, or 202 with the current state when \
            `wait` runs out, and then the work goes on. Errors are RFC 9457 problem documents with a stable `code`. \
            Names have 1 to 128 letters, digits, dots, underscores, hyphens and square brackets, and start with a \
            letter or digit. Clients must tolerate new fields and new values. Tokens are needed only if the API was \
            started with `--tokens-file`.""";

    static {
        ModelConverters.getInstance().addConverter(new WireModelResolver());
    }

    private OpenApiDocument() {}

    static byte[] describe(List<?> resources) {
        Reader reader = new Reader(new OpenAPI()
                .openapi("3.0.3")
                .info(new Info().title("berth").version("v1").description(INTRODUCTION))
                .components(new Components()
                        .addSecuritySchemes(
                                "token",
                                new SecurityScheme()
                                        .type(SecurityScheme.Type.HTTP)
                                        .scheme("bearer"))));
        resources.forEach(resource -> reader.read(resource.getClass()));
        OpenAPI document = reader.getOpenAPI();
        resources.forEach(resource -> document.addTagsItem(new io.swagger.v3.oas.models.tags.Tag()
                .name(resource.getClass().getAnnotation(Tag.class).name())));
        ResolvedSchema problem = ModelConverters.getInstance()
                .resolveAsResolvedSchema(new AnnotatedType(ProblemJson.class).resolveAsRef(true));
        problem.referencedSchemas.forEach(document::schema);
        ApiResponse refused = new ApiResponse()
                .description("Refused or failed. The detail names the cause and the remedy.")
                .content(new Content().addMediaType(ProblemJson.MEDIA_TYPE, new MediaType().schema(problem.schema)));
        for (ResourceRoute route : ResourceRoute.allOf(resources)) {
            Operation operation = Objects.requireNonNull(document.getPaths().get(route.path()))
                    .readOperationsMap()
                    .get(PathItem.HttpMethod.valueOf(route.verb()));
            complete(Objects.requireNonNull(operation), route, refused);
        }
        return Json.pretty(document).getBytes(StandardCharsets.UTF_8);
    }

    private static void complete(Operation operation, ResourceRoute route, ApiResponse refused) {
        if (route.role() != null) {
            operation
                    .description("Needs the " + route.role() + " role"
                            + (route.showsEveryCluster() ? ", in every cluster." : "."))
                    .addSecurityItem(new SecurityRequirement().addList("token"));
        }
        Optional.ofNullable(operation.getParameters()).ifPresent(OpenApiDocument::completeParameters);
        route.bodyType().ifPresent(type -> completeBody(operation.getRequestBody(), type));

        Content answer = Objects.requireNonNull(operation.getResponses().get(ApiResponses.DEFAULT))
                .getContent();
        ApiResponses responses = new ApiResponses()
                .addApiResponse("200", new ApiResponse().description("Done.").content(answer));
        if (route.method().getReturnType() == CompletionStage.class) {
            responses.addApiResponse(
                    "202",
                    new ApiResponse()
                            .description("The wait ran out. This is the current state, and the work goes on.")
                            .content(answer));
        }
        operation.responses(responses.addApiResponse(ApiResponses.DEFAULT, refused));
    }

    private static void completeParameters(List<Parameter> parameters) {
        // Generated clients take parameters by position, so the optional wait goes last.
        parameters.sort(Comparator.comparing(parameter -> parameter.getName().equals("wait")));
        parameters.stream()
                .filter(parameter -> parameter.getIn().equals("path"))
                .forEach(parameter -> parameter.description(
                        "The " + parameter.getName() + (parameter.getName().equals("volume") ? "'s ID." : "'s name.")));
        // PageParams holds the limit as text, and swagger-core ignores a @Schema that changes a bean field's type.
        parameters.stream()
                .filter(parameter -> parameter.getName().equals("limit"))
                .forEach(limit -> limit.schema(new IntegerSchema()));
    }

    /** The example has only the fields that are needed, since one with all fields would contradict itself. */
    private static void completeBody(RequestBody body, Class<?> type) {
        Map<String, Object> example = new TreeMap<>();
        WireModelResolver.requiredFields(type).forEach(field -> example.put(field, "NAME"));
        if (type == VolumeBody.class) {
            example.put("plugin", "NAME"); // Optional only beside a class.
        } else if (type == SnapshotBody.class) {
            example.put("volume", "NAME");
        } else if (type == ScheduleBody.class) {
            example.putAll(Map.of("selector", Map.of("tier", "db"), "every", "1h", "keep", 24));
        }
        MediaType json = Objects.requireNonNull(body.getContent().get("*/*")).example(example);
        body.required(!example.isEmpty()).content(new Content().addMediaType("application/json", json));
    }
}
