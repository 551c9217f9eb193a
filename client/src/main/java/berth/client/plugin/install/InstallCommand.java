package berth.client.plugin.install;

import berth.client.command.ClientCommand;
import berth.client.command.ExitCodes;
import berth.client.output.Table;
import berth.client.plugin.install.recipe.Recipe;
import berth.client.plugin.install.recipe.RecipeCatalog;
import berth.client.plugin.install.recipe.RecipeVariables;
import berth.client.plugin.install.systemd.DriverUnit;
import berth.client.plugin.install.systemd.PluginLayout;
import berth.client.plugin.install.systemd.UnitInstaller;
import berth.client.rest.ApiRoute;
import berth.model.rest.cluster.PluginSettingsJson;
import berth.model.text.Durations;
import berth.model.text.InvalidInputException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "install",
        description = {
            "Write and start the systemd units of a driver, on this host.",
            "Run it as root on each host. It ends once the driver answers and the workers have found it."
        },
        footer = {
            "  berth plugin install --list",
            "  berth plugin install nfs --var server=nas.example.com --var share=/export",
            "  berth plugin install cloud --recipe hetzner --env-file token.env --dry-run",
            "  berth plugin install hostpath --exec hostpathplugin -- -endpoint={endpoint} -nodeid={node}"
        })
public final class InstallCommand extends ClientCommand {
    @Parameters(index = "0", arity = "0..1", paramLabel = "NAME", description = "The plugin's name, on every host.")
    private @Nullable String name;

    @Parameters(
            index = "1..*",
            paramLabel = "ARG",
            description = "After --, the driver's arguments. {endpoint}, {socket} and {node} are filled in.")
    private List<String> args = new ArrayList<>();

    @Option(names = "--list", order = 20, description = "List the built-in recipes.")
    private boolean list;

    @Option(names = "--show", order = 21, description = "Print the recipe, to read or to start your own from.")
    private boolean show;

    @Option(names = "--dry-run", order = 22, description = "Print the units. It needs no server, and no root.")
    private boolean dryRun;

    @Option(names = "--force", order = 23, description = "Restart a changed driver even if that kills FUSE mounts.")
    private boolean force;

    @Option(
            names = "--node",
            paramLabel = "NAME",
            order = 40,
            description = "This host's node (from /etc/berth/node.yaml; the host's name).")
    private @Nullable String node;

    @Mixin
    private final DriverSourceOptions source = new DriverSourceOptions();

    @Mixin
    private final DriverFileOptions files = new DriverFileOptions();

    @Mixin
    private final HostOptions folders = new HostOptions();

    @Spec
    private CommandSpec command;

    private final InstallHost host;

    private record RecipeRow(
            String name,
            @Nullable String evidence,
            @Nullable String source,
            String description) {}

    private record Outcome(
            String plugin,
            List<String> units,
            boolean ready,
            @Nullable String reason) {}

    public InstallCommand() {
        this(InstallHost.local());
    }

    InstallCommand(InstallHost host) {
        this.host = host;
    }

    @Override
    protected int run() {
        if (list) {
            return listRecipes();
        }
        if (name == null) {
            throw new InvalidInputException("Name the plugin. `berth plugin install --list` shows the recipes.");
        }
        if (show) {
            String text = RecipeCatalog.text(Objects.requireNonNullElse(source.recipeName(name), name));
            return print(Map.of("recipe", text), () -> text.lines().forEach(this::say));
        }
        if (RecipeCatalog.isPath(name) && name.equals(source.recipeName(name))) {
            throw new InvalidInputException("Name the plugin first, and give a recipe's file with --recipe FILE.");
        }
        HostWorkers workers = HostWorkers.of(host, node, source.part());
        InstallPlan plan = plan(folders.layout(name, host), workers);
        return dryRun ? describe(plan) : install(plan, workers);
    }

    private InstallPlan plan(PluginLayout layout, HostWorkers workers) {
        Recipe recipe = source.recipe(layout.name());
        if (source.recipeName(layout.name()) == null && RecipeCatalog.BUILT_IN.contains(layout.name())) {
            warn("The recipe %s is not used. To use its arguments and settings, add --recipe %1$s."
                    .formatted(layout.name()));
        }
        RecipeVariables variables = source.variables(recipe)
                .with(RecipeVariables.NAME, layout.name())
                .with(RecipeVariables.NODE, workers.nodeName())
                .with(RecipeVariables.DATA_DIR, layout.dataDir())
                .with(RecipeVariables.CONFIG_DIR, layout.configDir())
                .with(RecipeVariables.SOCKET_DIR, layout.socketDir());
        List<DriverUnit> units = workers.processesOf(recipe, source.part()).stream()
                .map(process -> source.unit(process, args, variables, layout))
                .toList();
        return new InstallPlan(layout, recipe, variables, units, files.toWrite(recipe, layout));
    }

    private int listRecipes() {
        List<RecipeRow> rows = new ArrayList<>();
        Table table = new Table().row("RECIPE", "EVIDENCE", "SOURCE", "VOLUMES");
        for (String each : RecipeCatalog.BUILT_IN) {
            Recipe recipe = RecipeCatalog.load(each);
            rows.add(new RecipeRow(each, recipe.evidence(), recipe.source(), recipe.description()));
            table.row(each, recipe.evidence(), recipe.source(), recipe.description());
        }
        return print(rows, () -> table.print(out(), ""));
    }

    private int describe(InstallPlan plan) {
        Map<String, String> units = new LinkedHashMap<>();
        plan.unitFiles().forEach((file, text) -> units.put(file.toString(), text));
        PluginSettingsJson settings = plan.recipe().settings();
        Map<String, Object> result = new LinkedHashMap<>(Map.of("units", units));
        result.put("settings", settings);
        plan.exampleClass().ifPresent(example -> result.put("class", example));
        print(result, () -> {
            units.forEach(
                    (file, text) -> ("# " + file + "\n" + text + "\n").lines().forEach(this::say));
            Map<String, String> set = RecipeDefaults.flatten(settings);
            if (!set.isEmpty()) {
                note("Settings: " + RecipeDefaults.pairs(set, ""));
            }
            plan.exampleClass()
                    .ifPresent(example -> note("Class: " + RecipeDefaults.pairs(RecipeDefaults.flatten(example), "")));
        });
        plan.missingInputs().forEach(this::warn);
        plan.missingForClass().ifPresent(flags -> warn("The class needs " + flags + "."));
        plan.notes().forEach(this::note);
        return ExitCodes.DONE;
    }

    private int install(InstallPlan plan, HostWorkers workers) {
        PluginLayout layout = plan.layout();
        Poller poller = new Poller(Durations.parse(command.findOption("--wait").getValue(), "--wait"));
        List<String> units = plan.unitFiles().keySet().stream()
                .map(file -> String.valueOf(file.getFileName()))
                .toList();
        if (!plan.missingInputs().isEmpty()) {
            throw new InvalidInputException(String.join(" ", plan.missingInputs()));
        }
        new UnitInstaller(layout, host.systemctl()).requireSystemdAndRoot();
        workers.requireThatTheyWillLook(layout, folders.namesPluginsDir());
        // A wrong address, cluster or token is found before the host is changed.
        api().get(ApiRoute.cluster());

        Optional<String> waiting = new DriverStart(plan, host)
                .run(poller, force, this::note)
                .or(() -> new PluginRegistration(api(), plan, workers, this::note, this::warn).run(poller));
        plan.notes().forEach(this::note);
        waiting.ifPresent(reason ->
                note("Plugin %s is not ready yet. %s Repeat this command to go on.".formatted(layout.name(), reason)));
        print(new Outcome(layout.name(), units, waiting.isEmpty(), waiting.orElse(null)), () -> {
            if (waiting.isEmpty()) {
                say("Plugin %s is ready on this host, as %s.".formatted(layout.name(), String.join(" and ", units)));
            }
        });
        return waiting.isEmpty() ? ExitCodes.DONE : ExitCodes.IN_PROGRESS;
    }
}
