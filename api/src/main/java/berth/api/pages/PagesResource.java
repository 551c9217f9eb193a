package berth.api.pages;

import berth.api.auth.Open;
import berth.api.problem.ProblemException;
import com.google.common.base.Suppliers;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/** The static pages. They hold no data: the status page fetches its own, with the visitor's token. */
@Path("/")
public final class PagesResource {
    private static final String SWAGGER_UI = "/META-INF/resources/webjars/swagger-ui/5.35.1/";
    private static final String SCRIPT = "text/javascript; charset=utf-8";
    private static final String STYLE = "text/css; charset=utf-8";

    /** No inline script, and nothing from another host, even if a driver's message did get into the markup. */
    private static final String CONTENT_POLICY = "default-src 'self'; img-src 'self' data:;"
            + " style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    private record Asset(String folder, String type) {}

    private static final Map<String, Asset> ASSETS = Map.of(
            "status.js", new Asset("", SCRIPT),
            "tables.js", new Asset("", SCRIPT),
            "status.css", new Asset("", STYLE),
            "reference.js", new Asset("", SCRIPT),
            "swagger-ui-bundle.js", new Asset(SWAGGER_UI, SCRIPT),
            "swagger-ui.css", new Asset(SWAGGER_UI, STYLE));

    private final Supplier<byte[]> openApi;

    public PagesResource(List<Object> documentedResources) {
        openApi = Suppliers.memoize(() -> OpenApiDocument.describe(documentedResources));
    }

    @GET
    @Open
    public Response status() throws IOException {
        return page("status.html");
    }

    @GET
    @Path("docs")
    @Open
    public Response reference() throws IOException {
        return page("reference.html");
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
        Asset asset = ASSETS.get(file);
        if (asset == null) {
            throw ProblemException.noSuchRoute();
        }
        return Response.ok(read(asset.folder() + file), asset.type()).build();
    }

    private static Response page(String file) throws IOException {
        return Response.ok(read(file), "text/html; charset=utf-8")
                .header("Content-Security-Policy", CONTENT_POLICY)
                .header("Referrer-Policy", "same-origin")
                .build();
    }

    private static byte[] read(String resource) throws IOException {
        try (InputStream in = Objects.requireNonNull(PagesResource.class.getResourceAsStream(resource), resource)) {
            return in.readAllBytes();
        }
    }
}
