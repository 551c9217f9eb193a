package berth.client.plugin.install.recipe;

import static berth.model.text.InvalidInputException.quote;

import berth.files.syntax.DocumentParser;
import berth.files.syntax.Mapping;
import berth.files.syntax.SourceLine;
import berth.files.syntax.SyntaxNode;
import berth.files.syntax.WarningLog;
import berth.model.rest.cluster.PluginSettingsJson;
import berth.model.text.Durations;
import berth.model.text.InvalidInputException;
import berth.model.text.Names;
import berth.model.text.Sizes;
import berth.model.text.Suggestions;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a recipe's YAML. Every mistake is reported with its line. */
final class RecipeReader {
    private static final List<String> KEYS = List.of(
            "description",
            "source",
            "evidence",
            "image",
            "variables",
            "files",
            "plugin",
            "node",
            "controller",
            "helper",
            "settings",
            "class",
            "notes");

    private final Mapping recipe;
    private final Map<String, Recipe.Input> variables;

    private RecipeReader(Mapping recipe) {
        this.recipe = recipe;
        this.variables = inputs("variables");
    }

    static Recipe read(String file, InputStream in) throws IOException {
        List<SyntaxNode> documents = DocumentParser.read(file, in, new WarningLog(warning -> {}));
        if (documents.size() != 1) {
            throw new SourceLine(file, 1)
                    .error("A recipe is one YAML document, and this has " + documents.size() + ".");
        }
        return new RecipeReader(Mapping.of(documents.get(0), "the recipe").allowOnly(KEYS, List.of())).recipe();
    }

    private Recipe recipe() {
        for (String name : variables.keySet()) {
            if (RecipeVariables.BUILT_IN.contains(name) || !name.matches("[A-Za-z]\\w*")) {
                throw recipe.placeOf("variables")
                        .error(quote(name) + " cannot name a variable. Use letters and digits, and none of "
                                + String.join(", ", RecipeVariables.BUILT_IN) + ".");
            }
        }
        return new Recipe(
                recipe.text("description").orElse(""),
                recipe.text("source").orElse(null),
                recipe.parsed("evidence", (text, key) -> oneOf(text, key, "run", "read"))
                        .orElse(null),
                variables,
                inputs("files"),
                processes(),
                settings(recipe.block("settings")),
                recipe.has("class") ? exampleClass(recipe.block("class")) : null,
                recipe.texts("notes"));
    }

    private Map<String, Recipe.Input> inputs(String key) {
        Map<String, Recipe.Input> inputs = new LinkedHashMap<>();
        for (Mapping input : recipe.blocks(key)) {
            input.allowOnly("name", "description", "default");
            String name = input.parsed("name", Names::require).orElseThrow(() -> input.missing("name"));
            Recipe.Input read = new Recipe.Input(
                    input.required("description"), input.text("default").orElse(null));
            if (inputs.put(name, read) != null) {
                throw input.place().error(quote(name) + " is in " + key + " twice. Keep one.");
            }
        }
        return inputs;
    }

    private List<DriverProcess> processes() {
        if (recipe.has("plugin") == (recipe.has("node") || recipe.has("controller"))) {
            throw recipe.placeOf("plugin")
                    .error("Give either \"plugin\", for one process with both services, or \"node\" and"
                            + " \"controller\".");
        }
        return Stream.of(ProcessRole.values())
                .filter(role -> recipe.has(role.key()))
                .map(role -> process(role, recipe.block(role.key())))
                .toList();
    }

    private DriverProcess process(ProcessRole role, Mapping keys) {
        keys.allowOnly("image", "args", "env", "engineArgs", "mounts", "credentials", "privileged");
        for (String mount : keys.texts("mounts")) {
            if (!mount.matches("[/{][^:]*:[/{][^:]*(:[^:]+)?")) {
                throw keys.placeOf("mounts")
                        .error("The mount " + quote(mount) + " must read like /on/host:/in/container, or with :ro.");
            }
        }
        DriverProcess process = new DriverProcess(
                role,
                keys.text("image").or(() -> recipe.text("image")).orElse(null),
                exactTexts(keys, "args"),
                keys.map("env"),
                exactTexts(keys, "engineArgs"),
                keys.texts("mounts"),
                keys.texts("credentials"),
                keys.parsed("privileged", RecipeReader::isTrue).orElse(role.mountsVolumes()));
        requireKnownVariables(keys, process.texts());
        return process;
    }

    private static PluginSettingsJson settings(Mapping keys) {
        keys.allowOnly("timeouts", "validate", "serial", "volumeName", "checkAnswers", "detachFences", "nodeLocal");
        Map<String, String> timeouts = new LinkedHashMap<>(keys.map("timeouts"));
        timeouts.keySet().forEach(rpc -> keys.block("timeouts").parsed(rpc, Durations::parse));
        return new PluginSettingsJson(
                timeouts.isEmpty() ? null : timeouts,
                flag(keys, "validate"),
                flag(keys, "serial"),
                keys.text("volumeName").orElse(null),
                flag(keys, "checkAnswers"),
                flag(keys, "detachFences"),
                flag(keys, "nodeLocal"));
    }

    private ExampleClass exampleClass(Mapping keys) {
        keys.allowOnly("parameters", "mountFlags", "fsType", "capacity", "secretsRef", "secretsRefs");
        ExampleClass example = new ExampleClass(
                keys.map("parameters"),
                keys.texts("mountFlags"),
                keys.text("fsType").orElse(null),
                keys.block("capacity")
                        .allowOnly("min")
                        .parsed("min", Sizes::parse)
                        .orElse(null),
                keys.text("secretsRef").orElse(null),
                keys.map("secretsRefs"));
        requireKnownVariables(keys, example.texts());
        return example;
    }

    private void requireKnownVariables(Mapping keys, Stream<String> texts) {
        List<String> known = new ArrayList<>(variables.keySet());
        known.addAll(RecipeVariables.BUILT_IN);
        RecipeVariables.namesIn(texts).filter(name -> !known.contains(name)).forEach(name -> {
            throw keys.place().error("{" + name + "} is not among the variables. " + Suggestions.hint(name, known));
        });
    }

    /** Unlike other texts, an argument may be empty or have spaces at its ends. */
    private static List<String> exactTexts(Mapping keys, String key) {
        List<String> texts = new ArrayList<>();
        for (SyntaxNode item : keys.values(key)) {
            if (!(item instanceof SyntaxNode.Text text)) {
                throw item.place().error("Each of " + key + " is one text. Put it in quotes if it starts with {.");
            }
            texts.add(text.value());
        }
        return texts;
    }

    private static @Nullable Boolean flag(Mapping keys, String key) {
        return keys.parsed(key, RecipeReader::isTrue).orElse(null);
    }

    private static boolean isTrue(String text, String key) {
        return oneOf(text, key, "true", "false").equals("true");
    }

    private static String oneOf(String text, String key, String first, String second) {
        if (!text.equalsIgnoreCase(first) && !text.equalsIgnoreCase(second)) {
            throw new InvalidInputException("%s is %s. Write %s or %s.".formatted(key, quote(text), first, second));
        }
        return text.toLowerCase(Locale.ROOT);
    }
}
