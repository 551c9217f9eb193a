package berth.client.plugin.install.systemd;

import berth.client.plugin.install.recipe.ProcessRole;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * What a host has of one plugin, or is to have.
 *
 * @param units the text of each unit file
 * @param files the text of each file in the plugin's configuration folder
 */
public record Installation(Map<Path, String> units, Map<Path, String> files) {
    /** The roles that have a unit of their own, in the order of starting. PLUGIN shares that of NODE. */
    static final List<ProcessRole> UNIT_ROLES = List.of(ProcessRole.HELPER, ProcessRole.NODE, ProcessRole.CONTROLLER);

    public boolean has(PluginLayout layout, ProcessRole role) {
        return units.containsKey(layout.unitFile(role));
    }

    /** The units that must stop on the way to {@code next}: those that go, change, or read a file that changes. */
    public Stream<ProcessRole> stoppedBy(Installation next, PluginLayout layout) {
        return UNIT_ROLES.stream()
                .filter(role -> has(layout, role))
                .filter(role -> !files.equals(next.files)
                        || !Objects.equals(units.get(layout.unitFile(role)), next.units.get(layout.unitFile(role))));
    }

    /** The default would print credentials. */
    @Override
    public String toString() {
        return "Installation" + units.keySet();
    }
}
