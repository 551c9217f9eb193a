package berth.client.plugin.install.recipe;

import static berth.model.text.InvalidInputException.quote;

import berth.model.text.InvalidInputException;
import berth.model.text.Suggestions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Fills in {@code {name}}. Any other braces stay text, and so does whatever a value has in it. */
public final class RecipeVariables {
    public static final String NAME = "name";
    public static final String NODE = "node";
    public static final String DATA_DIR = "dataDir";
    public static final String CONFIG_DIR = "configDir";
    public static final String SOCKET_DIR = "socketDir";
    public static final String SOCKET = "socket";
    public static final String ENDPOINT = "endpoint";

    static final List<String> BUILT_IN = List.of(NAME, NODE, DATA_DIR, CONFIG_DIR, SOCKET_DIR, SOCKET, ENDPOINT);

    // ${...} and {{...}} are the syntax of drivers' own templates.
    private static final Pattern VARIABLE = Pattern.compile("(?<![${])\\{([A-Za-z]\\w*)}");

    private final Map<String, Recipe.Input> declared;
    private final Map<String, String> values;

    private RecipeVariables(Map<String, Recipe.Input> declared, Map<String, String> values) {
        this.declared = declared;
        this.values = values;
    }

    /** The recipe's defaults, under the user's values. */
    public static RecipeVariables of(Recipe recipe, Map<String, String> given) {
        Map<String, String> values = new HashMap<>();
        recipe.variables().forEach((name, input) -> values.compute(name, (key, none) -> input.defaultValue()));
        given.forEach((typed, value) -> values.put(declaredAs(typed, recipe), value));
        return new RecipeVariables(recipe.variables(), values);
    }

    public RecipeVariables with(String name, Object value) {
        Map<String, String> more = new HashMap<>(values);
        more.put(name, value.toString());
        return new RecipeVariables(declared, more);
    }

    public String fill(String text) {
        return VARIABLE.matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(values.getOrDefault(found.group(1), found.group())));
    }

    /** The flags that the user must add before {@code texts} can be filled, each with its description. */
    public Optional<String> missingFrom(Stream<String> texts) {
        List<String> used = namesIn(texts).toList();
        String flags = declared.entrySet().stream()
                .filter(variable -> used.contains(variable.getKey()) && !values.containsKey(variable.getKey()))
                .map(variable -> "--var %s=VALUE (%s)"
                        .formatted(variable.getKey(), variable.getValue().description()))
                .collect(Collectors.joining(" and "));
        return flags.isEmpty() ? Optional.empty() : Optional.of(flags);
    }

    static Stream<String> namesIn(Stream<String> texts) {
        return texts.flatMap(text -> VARIABLE.matcher(text).results()).map(found -> found.group(1));
    }

    private static String declaredAs(String typed, Recipe recipe) {
        return recipe.variables().keySet().stream()
                .filter(typed::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> new InvalidInputException("--var " + quote(typed) + " is no variable of the recipe. "
                        + (recipe.variables().isEmpty()
                                ? "It has none."
                                : Suggestions.hint(typed, recipe.variables().keySet()))));
    }
}
