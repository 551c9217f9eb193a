package berth.client.plugin.install;

import static org.assertj.core.api.Assertions.assertThat;

import berth.client.plugin.install.FakeInstallHost.Outcome;
import berth.client.plugin.install.recipe.Recipe;
import berth.client.plugin.install.recipe.RecipeCatalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RecipesTest {
    private FakeInstallHost host;

    @BeforeEach
    void makeHost(@TempDir Path root) {
        host = new FakeInstallHost(root);
    }

    static List<String> builtIn() {
        return RecipeCatalog.BUILT_IN;
    }

    @Test
    void everyFileIsListed() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("src/main/resources/berth/client/plugin/install/recipe"))) {
            assertThat(files.map(file -> file.getFileName().toString().replace(".yaml", "")))
                    .containsExactlyInAnyOrderElementsOf(builtIn());
        }
        assertThat(host.install("--list").out().lines().skip(1).map(line -> line.split(" ", 2)[0]))
                .containsExactlyElementsOf(builtIn());
    }

    @ParameterizedTest
    @MethodSource("builtIn")
    void itsImagesHaveTheVersionThatWasRead(String name) {
        Recipe recipe = RecipeCatalog.load(name);
        String version = recipe.source().replaceFirst(".* v", "");

        assertThat(version).matches("\\d+\\.\\d+\\.\\d+");
        assertThat(recipe.evidence()).isNotNull();
        assertThat(recipe.exampleClass()).isNotNull();
        // Podman would ask which registry a short name means.
        assertThat(recipe.processes())
                .allSatisfy(each -> assertThat(each.image()).matches("\\w+(\\.\\w+)+/.*:v?" + version));
    }

    @Test
    void aShownRecipeReadsAsTheUsersOwnInAnyEditorsForm() {
        String shown = host.install("ceph-rbd --show").out();
        Path own = host.write("own.yaml", "\uFEFF" + shown.replace("\n", "\r\n").replace("image:", "Image:"));

        assertThat(RecipeCatalog.load(own.toString())).isEqualTo(RecipeCatalog.load("ceph-rbd"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            image: x                                        | :1: Give either "plugin"
            plugin: {}~node: {}                             | :1: Give either "plugin"
            plugin: {}~setings: {}                          | :2: Unknown key "setings" in the recipe. Did you mean
            plugin: {}~settings: {validate: maybe}          | :2: validate is "maybe". Write true or false
            plugin: {}~settings: {timeouts: {default: 1}}   | :2: default
            plugin:~  args: ["{nod}"]                       | :1: {nod} is not among the variables. Did you mean "node"
            plugin:~  args: [{endpoint}]                    | :2: Each of args is one text
            plugin:~  mounts: [data]                        | :2: The mount "data" must read like
            plugin: {}~class: {secrets: {a: b}}             | :2: Unknown key "secrets"
            plugin: {}~variables: {name: node, description: d} | :2: "node" cannot name a variable
            plugin: {}~---~plugin: {}                       | :1: A recipe is one YAML document
            """)
    void aMistakeIsNamedWithItsLine(String text, String message) {
        Path file = host.write("own.yaml", text.replace('~', '\n'));

        Outcome outcome = host.install("x --dry-run --recipe " + file);

        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(outcome.err()).contains(file + message);
    }

    @Test
    void aFileOverTheLimitIsRefused() {
        Path file = host.write("own.yaml", "#".repeat(70_000));

        assertThat(host.install("x --dry-run --recipe " + file).err()).contains("more than 65536 bytes");
    }
}
