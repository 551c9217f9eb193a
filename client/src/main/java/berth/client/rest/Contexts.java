package berth.client.rest;

import berth.io.TextFiles;
import berth.model.text.InvalidInputException;
import berth.model.text.Names;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A user's named connections. The file has a line {@code NAME.SETTING=VALUE} for each setting, and {@code current=NAME}. */
public final class Contexts {
    /** The settings, by the variables that they stand for. */
    static final Map<String, String> SETTINGS = Map.of(
            "BERTH_API",
            "api",
            "BERTH_CLUSTER",
            "cluster",
            "BERTH_TOKEN_FILE",
            "token-file",
            "BERTH_CA_CERT",
            "ca-cert");

    private static final String CURRENT = "current";
    private static final int MOST_BYTES = 1 << 20;

    private final Path file;
    private final SortedMap<String, SortedMap<String, String>> byName = new TreeMap<>();
    private @Nullable String current;

    private Contexts(Path file) {
        this.file = file;
    }

    public static Contexts read(Map<String, String> environment) {
        String folder = environment.getOrDefault("XDG_CONFIG_HOME", "");
        Contexts contexts = new Contexts((folder.isBlank()
                        ? Path.of(environment.getOrDefault("HOME", "/nonexistent"), ".config")
                        : Path.of(folder))
                .resolve("berth/contexts.properties"));
        Properties lines = new Properties();
        try {
            if (Files.exists(contexts.file)) {
                lines.load(new StringReader(TextFiles.read(contexts.file, MOST_BYTES)));
            }
        } catch (IOException | IllegalArgumentException e) {
            throw new InvalidInputException(
                    contexts.file + " cannot be read (" + e + "). Mend it, or give --api or BERTH_API.");
        }
        lines.stringPropertyNames()
                .forEach(key -> contexts.add(key, lines.getProperty(key).strip()));
        return contexts;
    }

    public Path file() {
        return file;
    }

    public Set<String> names() {
        return Collections.unmodifiableSet(byName.keySet());
    }

    public @Nullable String current() {
        return current;
    }

    public Map<String, String> settingsOf(String name) {
        Map<String, String> settings = byName.get(name);
        if (settings == null) {
            throw new InvalidInputException(file + " has no context " + InvalidInputException.quote(name)
                    + ". See berth context list, or add it with berth context set.");
        }
        return Collections.unmodifiableMap(settings);
    }

    /** Settings that are not named keep their values, and an empty one is removed. */
    public void set(String name, Map<String, String> settings) {
        Map<String, String> stored =
                byName.computeIfAbsent(Names.require(name, "The context"), added -> new TreeMap<>());
        stored.putAll(settings);
        stored.values().removeIf(String::isEmpty);
    }

    public void use(String name) {
        settingsOf(name);
        current = name;
    }

    public void delete(String name) {
        byName.remove(name);
        current = name.equals(current) ? null : current;
    }

    public void write() throws IOException {
        Properties lines = new Properties();
        Optional.ofNullable(current).ifPresent(name -> lines.setProperty(CURRENT, name));
        byName.forEach((name, settings) ->
                settings.forEach((setting, value) -> lines.setProperty(name + "." + setting, value)));
        StringWriter text = new StringWriter();
        lines.store(text, null);
        Path draft = Files.createTempFile(Files.createDirectories(file.getParent()), "contexts", ".new");
        Files.write(
                draft,
                text.toString()
                        .lines()
                        .filter(line -> !line.startsWith("#"))
                        .sorted()
                        .toList());
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    private void add(String key, String value) {
        int dot = key.lastIndexOf('.');
        String setting = key.substring(dot + 1).toLowerCase(Locale.ROOT);
        if (dot < 0 && setting.equals(CURRENT)) {
            current = value.isEmpty() ? null : value;
        } else if (dot > 0 && SETTINGS.containsValue(setting)) {
            set(key.substring(0, dot), Map.of(setting, value));
        } else {
            throw new InvalidInputException(file + " has the unknown key " + InvalidInputException.quote(key)
                    + ". Use current, NAME.api, NAME.cluster, NAME.token-file or NAME.ca-cert.");
        }
    }
}
