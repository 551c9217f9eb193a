package berth.client.plugin.install.systemd;

import static berth.model.text.InvalidInputException.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import berth.client.plugin.install.recipe.ProcessRole;
import berth.model.text.InvalidInputException;
import berth.model.text.Names;
import java.nio.file.Path;

/**
 * Where one plugin lives on a host. All its paths and names are built here.
 *
 * @param root that of the file system, but in tests
 * @param pluginsDir the folder in which the workers look for sockets
 * @param dataDir the node worker's
 */
public record PluginLayout(String name, Path root, Path pluginsDir, Path dataDir) {
    private static final int LONGEST_SOCKET = 107;

    public PluginLayout {
        if (Names.require(name, "Plugin").matches(".*[\\[\\]].*")) {
            throw new InvalidInputException(
                    "systemd allows no square bracket in a unit's name. Give the plugin another than " + name + ".");
        }
        requirePlain(pluginsDir, "--plugins-dir");
        requirePlain(dataDir, "--data-dir");
        Path longest = pluginsDir.resolve(name).resolve("controller.sock");
        if (longest.toString().getBytes(UTF_8).length > LONGEST_SOCKET) {
            throw new InvalidInputException("A socket's path has at most " + LONGEST_SOCKET + " bytes, and " + longest
                    + " has more. Give the plugin a shorter name.");
        }
    }

    public Path unitFolder() {
        return root.resolve("etc/systemd/system");
    }

    public String containerName(ProcessRole role) {
        return "berth-plugin-" + name + (role.servesNode() ? "" : "-" + role.key());
    }

    public String unitName(ProcessRole role) {
        return containerName(role) + ".service";
    }

    public Path unitFile(ProcessRole role) {
        return unitFolder().resolve(unitName(role));
    }

    /** The driver's own files, which only root may read. */
    public Path configDir() {
        return root.resolve("etc/berth/plugins").resolve(name);
    }

    public Path environmentFile() {
        return configDir().resolve("env");
    }

    /** A worker has the plugin for as long as this folder exists. */
    public Path socketDir() {
        return pluginsDir.resolve(name);
    }

    public Path socket(ProcessRole role) {
        return socketDir().resolve((role == ProcessRole.PLUGIN ? "csi" : role.key()) + ".sock");
    }

    public Path nodeOnlyFile() {
        return socketDir().resolve("node-only");
    }

    // A colon would end the source of a container's mount.
    private static void requirePlain(Path folder, String flag) {
        if (!folder.toString().matches("[^:\\p{Cc}]*")) {
            throw new InvalidInputException(flag + " " + quote(folder.toString())
                    + " has a colon or a control character in it. Use a folder without.");
        }
    }
}
