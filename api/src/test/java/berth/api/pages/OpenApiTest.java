package berth.api.pages;

import static org.assertj.core.api.Assertions.assertThat;

import berth.api.jersey.ResourceRoute;
import berth.api.testing.HttpReply;
import berth.api.testing.RawConnection;
import berth.api.testing.UnconnectedApi;
import berth.model.problem.ProblemCode;
import berth.model.text.Kebab;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.swagger.v3.parser.OpenAPIV3Parser;
import io.swagger.v3.parser.core.models.ParseOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds the OpenAPI document and the manual's REST page to the code. */
class OpenApiTest {
    private static UnconnectedApi api;
    private static HttpReply document;
    private static String manual;

    @BeforeAll
    static void read() throws IOException {
        api = new UnconnectedApi(null);
        document = RawConnection.ask(api.uri(), "GET /openapi.json", "");
        manual = Files.readString(Path.of("../docs/rest.md"));
    }

    @AfterAll
    static void stop() throws IOException {
        api.close();
    }

    @Test
    void theDocumentIsValidOpenApi() {
        var parsed = new OpenAPIV3Parser().readContents(document.text(), null, new ParseOptions());
        assertThat(parsed.getMessages()).isEmpty();
        assertThat(parsed.getOpenAPI().getPaths()).containsKeys("/healthz", "/v1/clusters/{cluster}/gc");
    }

    @Test
    void itTellsWhatARouteTakesAndAnswers() {
        JsonNode attach = document.json()
                .path("paths")
                .path("/v1/clusters/{cluster}/volumes/{volume}/attachments/{attachment}")
                .path("put");
        assertThat(attach.path("parameters").findValuesAsText("name"))
                .containsExactly("cluster", "volume", "attachment", "wait");
        assertThat(attach.path("responses").fieldNames()).toIterable().containsExactly("200", "202", "default");

        JsonNode body = document.json().at("/components/schemas/AttachmentBody");
        assertThat(body.path("required")).map(JsonNode::asText).containsExactly("node");
        assertThat(body.at("/properties/accessType/enum")).map(JsonNode::asText).containsExactly("mount", "block");
    }

    @Test
    void itHasAllThatTheFirstReleasePromised() throws IOException {
        JsonNode released = new ObjectMapper().readTree(getClass().getResource("/openapi/0.1.0.json"));

        assertThat(statements("", document.json()))
                .containsAll(statements("", released)
                        .filter(statement ->
                                !statement.contains(" description = ") && !statement.contains(" summary = "))
                        // A request that needs less breaks no caller.
                        .filter(statement -> !statement.endsWith("VolumeBody required[] = \"plugin\""))
                        .filter(statement -> !statement.endsWith("SnapshotBody required[] = \"volume\""))
                        .toList());
    }

    @Test
    void theManualHasEveryRouteAndParameter() {
        for (ResourceRoute route : api.routes()) {
            String path = route.path().replace("/v1/clusters/{cluster}/", "/");
            assertThat(manual.lines())
                    .as(route.toString())
                    .anyMatch(line -> line.contains("`" + route.verb() + " " + path + "`"));
            route.query().forEach(parameter -> assertThat(manual).contains("?" + parameter.name() + "="));
        }
    }

    @Test
    void theManualHasEveryProblemCodeWithItsStatus() {
        for (ProblemCode code : ProblemCode.values()) {
            assertThat(manual.lines())
                    .as(Kebab.of(code))
                    .anyMatch(
                            line -> line.startsWith("| " + code.status()) && line.contains("`" + Kebab.of(code) + "`"));
        }
    }

    /** Each value with its path. Parameters go by their names, and other items by no position, so order is free. */
    private static Stream<String> statements(String path, JsonNode node) {
        if (node.isObject()) {
            return node.propertyStream().flatMap(field -> statements(path + " " + field.getKey(), field.getValue()));
        } else if (node.isArray()) {
            return node.valueStream()
                    .flatMap(item -> statements(path + "[" + item.path("name").asText() + "]", item));
        }
        return Stream.of(path + " = " + node);
    }
}
