package berth.client.plugin.install;

import berth.client.command.CommandFailure;
import berth.client.command.KeyValueOptions;
import berth.client.plugin.install.recipe.Recipe;
import berth.client.plugin.install.systemd.EnvironmentFile;
import berth.client.plugin.install.systemd.PluginLayout;
import berth.io.TextFiles;
import berth.model.text.InvalidInputException;
import berth.model.text.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A picocli mixin: the driver's credentials and configuration. What an earlier install copied stays in use. */
final class DriverFileOptions {
    private static final int LARGEST_FILE = 1 << 20;

    @Option(
            names = "--env-file",
            paramLabel = "FILE",
            order = 6,
            description = "Credentials for the driver's environment, as lines of KEY=VALUE. It is copied.")
    private @Nullable String envFile;

    @Option(
            names = "--file",
            paramLabel = "NAME=FILE",
            order = 7,
            description = "A text file that the driver reads. It is copied to {configDir}/NAME. Repeatable.")
    private List<String> files = new ArrayList<>();

    /** The text of each file that is to be written. */
    Map<Path, String> toWrite(Recipe recipe, PluginLayout layout) {
        Map<Path, String> texts = new TreeMap<>();
        recipe.files().forEach((name, input) -> {
            Path file = layout.configDir().resolve(name);
            if (input.defaultValue() != null && !Files.exists(file)) {
                texts.put(file, input.defaultValue() + "\n");
            }
        });
        KeyValueOptions.parse(files, "--file").forEach((name, source) -> {
            Path file = layout.configDir().resolve(Names.require(name, "--file"));
            if (file.equals(layout.environmentFile())) {
                throw new InvalidInputException("The name " + name + " is taken by --env-file. Use that flag.");
            }
            texts.put(file, read(Path.of(source)));
        });
        if (envFile != null) {
            texts.put(
                    layout.environmentFile(),
                    EnvironmentFile.format(EnvironmentFile.parse(envFile, read(Path.of(envFile)))));
        }
        return texts;
    }

    /** The names of the variables in the environment file, once {@code toWrite} is written. */
    static Set<String> credentialKeys(Map<Path, String> toWrite, PluginLayout layout) {
        Path file = layout.environmentFile();
        String text = toWrite.containsKey(file) ? toWrite.get(file) : Files.exists(file) ? read(file) : "";
        return EnvironmentFile.parse(file.toString(), text).keySet();
    }

    private static String read(Path file) {
        try {
            return TextFiles.read(file, LARGEST_FILE);
        } catch (IOException e) {
            throw CommandFailure.cannot("read " + file + " as text", e);
        }
    }
}
