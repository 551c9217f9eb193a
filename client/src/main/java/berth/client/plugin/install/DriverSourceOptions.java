package berth.client.plugin.install;

import static berth.model.text.InvalidInputException.quote;

import berth.client.command.KeyValueOptions;
import berth.client.plugin.install.recipe.DriverProcess;
import berth.client.plugin.install.recipe.ProcessRole;
import berth.client.plugin.install.recipe.Recipe;
import berth.client.plugin.install.recipe.RecipeCatalog;
import berth.client.plugin.install.recipe.RecipeVariables;
import berth.client.plugin.install.systemd.ContainerEngine;
import berth.client.plugin.install.systemd.DriverRuntime;
import berth.client.plugin.install.systemd.DriverUnit;
import berth.client.plugin.install.systemd.EnvironmentFile;
import berth.client.plugin.install.systemd.HostProgram;
import berth.client.plugin.install.systemd.PluginLayout;
import berth.model.text.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A picocli mixin: which driver to run, and how. The flags are laid over the recipe. */
final class DriverSourceOptions {
    enum Part {
        NODE,
        CONTROLLER
    }

    @Option(
            names = "--recipe",
            paramLabel = "RECIPE",
            order = 1,
            description = "A built-in recipe or a file (NAME, unless there is an --image or --exec).")
    private @Nullable String recipe;

    @Option(names = "--image", paramLabel = "IMAGE", order = 2, description = "Run this container image.")
    private @Nullable String image;

    @Option(names = "--exec", paramLabel = "PROGRAM", order = 3, description = "Run this program, in no container.")
    private @Nullable String program;

    @Option(names = "--var", paramLabel = "KEY=VALUE", order = 4, description = "A variable of the recipe. Repeatable.")
    private List<String> variables = new ArrayList<>();

    @Option(
            names = "--env",
            paramLabel = "KEY=VALUE",
            order = 5,
            description = "An environment variable that is no secret. Repeatable.")
    private List<String> env = new ArrayList<>();

    @Option(
            names = "--part",
            paramLabel = "PART",
            order = 10,
            description = "Only the node or the controller (those that this host has a worker for).")
    private @Nullable Part part;

    @Option(
            names = "--node-only",
            order = 11,
            description = "Use the driver without the controller that it advertises.")
    private boolean nodeOnly;

    @Option(
            names = "--engine",
            paramLabel = "ENGINE",
            order = 12,
            description = "podman or docker (the first of these that is installed).")
    private ContainerEngine.@Nullable Kind engine;

    @Option(
            names = "--engine-arg",
            paramLabel = "ARG",
            order = 13,
            description = "For the engine's run command, as in --engine-arg=--volume=/srv:/srv. Repeatable.")
    private List<String> engineArgs = new ArrayList<>();

    @Option(
            names = "--no-secret-check",
            order = 14,
            description = "Accept arguments and variables that only look like credentials.")
    private boolean noSecretCheck;

    /** The built-in recipe's name or the file's path; null if the flags alone describe the driver. */
    @Nullable
    String recipeName(String plugin) {
        return recipe != null || image != null || program != null ? recipe : plugin;
    }

    Recipe recipe(String plugin) {
        if (image != null && program != null) {
            throw new InvalidInputException("Give --image or --exec, not both.");
        }
        if (program != null && (engine != null || !engineArgs.isEmpty())) {
            throw new InvalidInputException("--exec runs no container. Leave out --engine and --engine-arg.");
        }
        if (nodeOnly && part == Part.CONTROLLER) {
            throw new InvalidInputException("--node-only runs no controller. Leave out --part controller.");
        }
        String name = recipeName(plugin);
        return name != null
                ? RecipeCatalog.load(name)
                : Recipe.blank(part == Part.CONTROLLER ? ProcessRole.CONTROLLER : ProcessRole.PLUGIN);
    }

    RecipeVariables variables(Recipe loaded) {
        return RecipeVariables.of(loaded, KeyValueOptions.parse(variables, "--var"));
    }

    @Nullable
    Part part() {
        return nodeOnly ? Part.NODE : part;
    }

    /** A helper is another program than the driver, so it takes neither its image nor its arguments. */
    DriverUnit unit(DriverProcess fromRecipe, List<String> args, RecipeVariables known, PluginLayout layout) {
        boolean helper = fromRecipe.role() == ProcessRole.HELPER;
        DriverProcess process =
                fromRecipe.plus(helper ? List.of() : args, KeyValueOptions.parse(env, "--env"), engineArgs);
        if (!helper) {
            process = image == null ? process : process.withImage(image);
            // The specification names this variable as the way to tell a plugin its socket.
            String endpoint = process.env().getOrDefault("CSI_ENDPOINT", "{" + RecipeVariables.ENDPOINT + "}");
            process = process.plus(List.of(), Map.of("CSI_ENDPOINT", endpoint), List.of());
        }
        known.missingFrom(process.texts()).ifPresent(flags -> {
            throw new InvalidInputException("The recipe needs " + flags + ".");
        });
        process = process.filled(known.with(RecipeVariables.SOCKET, layout.socket(process.role()))
                .with(RecipeVariables.ENDPOINT, "unix://" + layout.socket(process.role()))::fill);
        check(process);
        DriverRuntime runtime = program == null || helper ? ContainerEngine.choose(engine) : HostProgram.named(program);
        return new DriverUnit(process, runtime, nodeOnly);
    }

    private void check(DriverProcess process) {
        for (String key : process.env().keySet()) {
            if (!EnvironmentFile.isKey(key)) {
                throw new InvalidInputException(
                        quote(key) + " cannot name an environment variable. Use letters, digits and underscores.");
            }
        }
        if (!noSecretCheck) {
            CredentialCheck.refuseIn(process);
        }
    }
}
