package berth.cli.config;

import berth.model.text.InvalidInputException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.ListIterator;
import java.util.Map;
import java.util.Optional;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;

/** Sets some keys of a configuration file, and keeps its other keys and its comments. */
public final class ConfigEditor {
    private ConfigEditor() {}

    /**
     * Returns the file's new text, or nothing if it has these values already.
     *
     * @param optional keys to remove, unless they are among {@code values}
     */
    public static Optional<String> edit(Path file, Map<String, String> values, Collection<String> optional) {
        ConfigFile config = new ConfigFile(file);
        if (!(config.parse(new LoaderOptions().setProcessComments(true)) instanceof MappingNode document)) {
            throw new InvalidInputException(file + " must have lines like \"cluster: prod\". Mend it, or delete it.");
        }
        DumperOptions layout = new DumperOptions();
        layout.setProcessComments(true);
        layout.setSplitLines(false);
        Yaml yaml = new Yaml(layout);

        Map<String, String> missing = new LinkedHashMap<>(values);
        boolean changed = false;
        for (ListIterator<NodeTuple> entries = document.getValue().listIterator(); entries.hasNext(); ) {
            NodeTuple entry = entries.next();
            String written = config.text(entry.getKeyNode());
            String value = among(written, missing.keySet()).map(missing::remove).orElse(null);
            if (value == null && among(written, optional).isPresent()) {
                entries.remove();
                changed = true;
            } else if (value != null && !value.equals(config.text(entry.getValueNode()))) {
                Node replacement = yaml.represent(value);
                replacement.setInLineComments(entry.getValueNode().getInLineComments());
                entries.set(new NodeTuple(entry.getKeyNode(), replacement));
                changed = true;
            }
        }
        List<NodeTuple> entries = document.getValue();
        missing.forEach((key, value) -> entries.add(new NodeTuple(yaml.represent(key), yaml.represent(value))));
        StringWriter text = new StringWriter();
        yaml.serialize(document, text);
        return changed || !missing.isEmpty() ? Optional.of(text.toString()) : Optional.empty();
    }

    private static Optional<String> among(String written, Collection<String> keys) {
        return keys.stream()
                .filter(key -> ConfigFile.plain(key).equals(ConfigFile.plain(written)))
                .findFirst();
    }
}
