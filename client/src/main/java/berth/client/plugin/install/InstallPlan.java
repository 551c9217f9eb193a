package berth.client.plugin.install;

import berth.client.plugin.install.recipe.ProcessRole;
import berth.client.plugin.install.recipe.Recipe;
import berth.client.plugin.install.recipe.RecipeVariables;
import berth.client.plugin.install.systemd.DriverUnit;
import berth.client.plugin.install.systemd.Installation;
import berth.client.plugin.install.systemd.PluginLayout;
import berth.model.rest.volume.ClassJson;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * All that one install is to do on this host.
 *
 * @param files the text of those to write in the plugin's configuration folder
 */
record InstallPlan(
        PluginLayout layout,
        Recipe recipe,
        RecipeVariables variables,
        List<DriverUnit> units,
        Map<Path, String> files) {

    boolean has(ProcessRole role) {
        return units.stream().anyMatch(unit -> unit.role() == role);
    }

    boolean servesNode() {
        return units.stream().anyMatch(unit -> unit.role().servesNode());
    }

    boolean isNodeOnly() {
        return units.stream().anyMatch(DriverUnit::nodeOnly);
    }

    Map<Path, String> unitFiles() {
        Set<String> credentialKeys = DriverFileOptions.credentialKeys(files, layout);
        Map<Path, String> texts = new LinkedHashMap<>();
        units.forEach(unit -> texts.put(layout.unitFile(unit.role()), unit.text(layout, credentialKeys)));
        return texts;
    }

    /** The parts that this plan is about are replaced, and the other one is kept. */
    Installation over(Installation current) {
        Map<Path, String> next = new HashMap<>(current.units());
        if (servesNode()) {
            next.remove(layout.unitFile(ProcessRole.HELPER));
        }
        if (has(ProcessRole.PLUGIN)) {
            next.remove(layout.unitFile(ProcessRole.CONTROLLER));
        }
        next.putAll(unitFiles());
        return new Installation(next, files);
    }

    /** The files and credentials that the driver needs and the user has not given, each as a sentence. */
    List<String> missingInputs() {
        List<String> missing = new ArrayList<>();
        recipe.files().forEach((name, input) -> {
            Path file = layout.configDir().resolve(name);
            if (!files.containsKey(file) && !Files.exists(file)) {
                missing.add("The driver needs --file %s=FILE (%s).".formatted(name, input.description()));
            }
        });
        Set<String> given = DriverFileOptions.credentialKeys(files, layout);
        units.stream()
                .flatMap(unit -> unit.process().credentials().stream())
                .distinct()
                .filter(key -> !given.contains(key))
                .forEach(key -> missing.add("The driver needs --env-file FILE, with a line " + key + "=VALUE."));
        return missing;
    }

    /** The flags that the example class lacks. Hosts after the first need not give them. */
    Optional<String> missingForClass() {
        return Optional.ofNullable(recipe.exampleClass()).flatMap(example -> variables.missingFrom(example.texts()));
    }

    Optional<ClassJson> exampleClass() {
        return Optional.ofNullable(recipe.exampleClass())
                .map(example -> example.filled(layout.name(), variables::fill));
    }

    /** What the operator should know, whether or not anything is installed. */
    List<String> notes() {
        List<String> notes = new ArrayList<>();
        if ("read".equals(recipe.evidence())) {
            notes.add("This recipe was read from the driver's source, and has not been run.");
        }
        recipe.notes().forEach(note -> notes.add(variables.fill(note)));
        if (servesNode() && units.stream().anyMatch(unit -> unit.runtime().needsDocker())) {
            notes.add("At shutdown this driver stops before Docker's other containers, whose volumes then stay"
                    + " attached until the next boot. With --engine podman they are detached first.");
        }
        return notes;
    }

    /** The default would print credentials. */
    @Override
    public String toString() {
        return "InstallPlan[" + layout.name() + "]";
    }
}
