package berth.client.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class ContextsTest {
    @TempDir
    private Path home;

    @BeforeEach
    void defineTwo() throws IOException {
        Files.writeString(
                Files.createDirectories(home.resolve(".config/berth")).resolve("contexts.properties"),
                "\uFEFFcurrent = prod\r\nprod.API=https://prod:7070\r\nprod.token-file=/prod.token\r\n");
        Contexts contexts = Contexts.read(Map.of("HOME", home.toString()));
        contexts.set("eu.test", Map.of("api", "http://test:7070", "cluster", "eu"));
        contexts.write();
    }

    @Test
    void theCurrentContextFillsInWhatIsNotGiven() {
        assertThat(resolved(Map.of(), "--cluster=us"))
                .isEqualTo(Map.of(
                        "BERTH_API", "https://prod:7070", "BERTH_CLUSTER", "us", "BERTH_TOKEN_FILE", "/prod.token"));
    }

    @Test
    void itsTokenGoesToNoOtherApi() {
        assertThat(resolved(Map.of("BERTH_API", "http://other"))).isEqualTo(Map.of("BERTH_API", "http://other"));
    }

    @Test
    void aContextThatIsNamedTakesNothingFromVariables() {
        assertThat(resolved(Map.of("BERTH_API", "http://other", "BERTH_TOKEN", "others"), "--use-context=eu.test"))
                .isEqualTo(Map.of("BERTH_API", "http://test:7070", "BERTH_CLUSTER", "eu"));
    }

    @Test
    void anUnknownOneIsRefused() {
        assertThatThrownBy(() -> resolved(Map.of("BERTH_CONTEXT", "prd"))).hasMessageContaining("has no context");
    }

    private Map<String, String> resolved(Map<String, String> variables, String... flags) {
        Map<String, String> environment = new HashMap<>(variables);
        environment.put("HOME", home.toString());
        return CommandLine.populateCommand(new ApiOptions(environment, home.resolve("none")), flags)
                .asVariables();
    }
}
