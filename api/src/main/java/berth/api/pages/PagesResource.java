package berth.api.pages;

import berth.api.auth.Open;
import berth.api.problem.ProblemException;
import com.google.common.base.Suppliers;
import com.google.common.io.Resources;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The static pages. They hold no data: the console fetches its own, with the visitor's token. */
@Path("/")
public final class PagesResource {
    private static final String SWAGGER_UI = "/META-INF/resources/webjars/swagger-ui/5.35.1/";
    private static final String SCRIPT = "text/javascript; charset=utf-8";
    private static final String STYLE = "text/css; charset=utf-8";

    private static final String LIT = "/META-INF/resources/webjars/lit-html/3.3.1/";

    /** Nothing inline, nothing from another host, and no markup but from lit's templates, which take text as text. */
    private static final String CONSOLE_POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:;"
                    + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
                    + " require-trusted-types-for 'script'; trusted-types lit-html";

    /** Swagger UI needs inline styles. It shows no text from users. */
    private static final String REFERENCE_POLICY = "default-src 'self'; img-src 'self' data:;"
            + " style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    /** The folders of the assets that are not berth's own. */
    private static final Map<String, String> LIBRARIES = Map.of(
            "swagger-ui-bundle.js",
            SWAGGER_UI,
            "swagger-ui.css",
            SWAGGER_UI,
            "lit-html.js",
            LIT,
            "directive.js",
            LIT,
            "directive-helpers.js",
            LIT);

    private final Supplier<byte[]> openApi;

    public PagesResource(List<Object> documentedResources) {
        openApi = Suppliers.memoize(() -> OpenApiDocument.describe(documentedResources));
    }

    @GET
    @Open
    public Response console() throws IOException {
        return page(read("console.html"), CONSOLE_POLICY);
    }

    @GET
    @Path("docs")
    @Open
    public Response reference(@Context UriInfo request) throws IOException {
        // Its links are relative, since a proxy may serve the API under a path.
        return page(
                read("reference.html").replace("{root}", request.getPath().endsWith("/") ? "../" : ""),
                REFERENCE_POLICY);
    }

    @GET
    @Path("openapi.json")
    @Open
    public Response openApi() {
        return Response.ok(openApi.get(), MediaType.APPLICATION_JSON).build();
    }

    @GET
    @Path("assets/{file}")
    @Open
    public Response asset(@PathParam("file") String file) throws IOException {
        String resource = LIBRARIES.getOrDefault(file, "") + file;
        if (!file.matches("[a-z-]+\\.(js|css)") || PagesResource.class.getResource(resource) == null) {
            throw ProblemException.noSuchRoute();
        }
        return Response.ok(read(resource), file.endsWith(".js") ? SCRIPT : STYLE)
                .build();
    }

    @GET
    @Path("assets/directives/repeat.js")
    @Open
    public Response repeatDirective() throws IOException {
        return Response.ok(read(LIT + "directives/repeat.js"), SCRIPT).build();
    }

    private static Response page(String html, String policy) {
        return Response.ok(html, "text/html; charset=utf-8")
                .header("Content-Security-Policy", policy)
                .header("Referrer-Policy", "same-origin")
                .build();
    }

    private static String read(String resource) throws IOException {
        return Resources.toString(Resources.getResource(PagesResource.class, resource), StandardCharsets.UTF_8);
    }
}
