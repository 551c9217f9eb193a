package berth.api.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpTester;

public record HttpReply(int status, HttpFields headers, String text) {
    private static final ObjectMapper JSON = new ObjectMapper();

    static HttpReply read(InputStream in) throws IOException {
        HttpTester.Response response = HttpTester.parseResponse(HttpTester.from(in));
        if (response == null) {
            throw new EOFException("the server closed the connection without an answer");
        }
        return new HttpReply(response.getStatus(), response, response.getContent());
    }

    public JsonNode json() {
        try {
            return JSON.readTree(text);
        } catch (JsonProcessingException e) {
            throw new AssertionError("not JSON: " + text, e);
        }
    }

    public JsonNode assertOk() {
        assertThat(status).as(text).isEqualTo(200);
        return json();
    }

    public HttpReply assertProblem(int expectedStatus, String code, String... wordsOfDetail) {
        assertThat(status).as(text).isEqualTo(expectedStatus);
        assertThat(headers.get("Content-Type")).isEqualTo("application/problem+json");
        assertThat(json().path("status").asInt()).isEqualTo(expectedStatus);
        assertThat(json().path("code").asText()).isEqualTo(code);
        assertThat(json().path("detail").asText()).isNotBlank().doesNotContain("Exception");
        for (String word : wordsOfDetail) {
            assertThat(json().path("detail").asText()).contains(word);
        }
        return this;
    }
}
