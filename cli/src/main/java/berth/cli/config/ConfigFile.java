package berth.cli.config;

import berth.model.text.InvalidInputException;
import berth.model.text.Suggestions;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** A YAML file whose keys are a command's flags. Values stay text, so a node named {@code 007} keeps its zeros. */
final class ConfigFile {
    private static final int MAX_BYTES = 64 * 1024;
    private static final int MAX_DEPTH = 8;

    private final Path file;

    ConfigFile(Path file) {
        this.file = file;
    }

    static Map<String, Setting> read(Path file, Collection<String> knownKeys) {
        return new ConfigFile(file).settings(knownKeys);
    }

    private Map<String, Setting> settings(Collection<String> knownKeys) {
        Node document = parse(new LoaderOptions());
        if (document == null
                || (document instanceof ScalarNode scalar && scalar.getValue().isEmpty())) {
            return Map.of();
        }
        if (!(document instanceof MappingNode mapping)) {
            throw new InvalidInputException(at(document.getStartMark()) + " must have lines like \"cluster: prod\".");
        }
        Map<String, Setting> settings = new HashMap<>();
        for (NodeTuple entry : mapping.getValue()) {
            String where = at(entry.getKeyNode().getStartMark());
            String written = text(entry.getKeyNode());
            String key = knownKeys.stream()
                    .filter(known -> plain(known).equals(plain(written)))
                    .findFirst()
                    .orElseThrow(() -> new InvalidInputException(where + " unknown key "
                            + InvalidInputException.quote(written) + ". " + Suggestions.hint(written, knownKeys)));
            if (settings.put(key, new Setting(where + " " + key, values(entry.getValueNode()))) != null) {
                throw new InvalidInputException(where + " " + key + " is set twice. Remove one.");
            }
        }
        return settings;
    }

    @Nullable
    Node parse(LoaderOptions limits) {
        limits.setNestingDepthLimit(MAX_DEPTH);
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new InvalidInputException(file + " is over 64 KiB. Is it the configuration file?");
            }
            return new Yaml(limits).compose(new UnicodeReader(new ByteArrayInputStream(bytes)));
        } catch (IOException e) {
            throw new InvalidInputException("The configuration file " + file
                    + (Files.exists(file) ? " cannot be read." : " does not exist.") + " Check --config.");
        } catch (MarkedYAMLException e) {
            throw new InvalidInputException(at(e.getProblemMark()) + " not valid YAML: " + e.getProblem() + ".");
        } catch (YAMLException e) {
            throw new InvalidInputException(file + " is not valid YAML: " + e.getMessage() + ".");
        }
    }

    private List<String> values(Node node) {
        if (node instanceof SequenceNode list) {
            return list.getValue().stream().map(this::text).toList();
        }
        if (node instanceof MappingNode pairs) {
            return pairs.getValue().stream()
                    .map(pair -> text(pair.getKeyNode()) + "=" + text(pair.getValueNode()))
                    .toList();
        }
        return text(node).isEmpty() ? List.of() : List.of(text(node));
    }

    String text(Node node) {
        if (node instanceof ScalarNode scalar) {
            return scalar.getValue().strip();
        }
        throw new InvalidInputException(at(node.getStartMark()) + " nested too deeply. Put a plain value here.");
    }

    private String at(@Nullable Mark mark) {
        return mark == null ? file + ":" : file + ":" + (mark.getLine() + 1) + ":";
    }

    static String plain(String key) {
        return key.toLowerCase(Locale.ROOT).replaceAll("[-_ ]", "");
    }
}
