package berth.workflows.ledger;

import berth.model.id.PluginName;
import berth.model.spec.PluginSettings;
import java.util.Objects;
import java.util.stream.Stream;

/** A plugin's settings, as a backup has them. */
public record SavedPlugin(PluginName name, PluginSettings settings) {
    public SavedPlugin {
        // A backup is input from outside.
        Stream.of(name, settings).forEach(Objects::requireNonNull);
    }
}
