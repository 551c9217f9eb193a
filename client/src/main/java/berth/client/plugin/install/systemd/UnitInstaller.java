package berth.client.plugin.install.systemd;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.client.command.CommandFailure;
import berth.client.plugin.install.recipe.ProcessRole;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Takes a host from one installation of a plugin to another. It touches no unit that berth did not write. */
public final class UnitInstaller {
    private final PluginLayout layout;
    private final Systemctl systemctl;

    public UnitInstaller(PluginLayout layout, Systemctl systemctl) {
        this.layout = layout;
        this.systemctl = systemctl;
    }

    public void requireSystemdAndRoot() {
        if (!Files.isDirectory(layout.root().resolve("run/systemd/system"))) {
            throw new CommandFailure("systemd does not run this host. `berth plugin install --dry-run` shows how the"
                    + " driver is started.");
        }
        if (!Files.isWritable(layout.unitFolder())) {
            throw new CommandFailure("This user may not write in " + layout.unitFolder() + ". Run this as root.");
        }
    }

    /** The plugin's units, and those of {@code files} that exist. */
    public Installation installed(Collection<Path> files) {
        Map<Path, String> units =
                read(Installation.UNIT_ROLES.stream().map(layout::unitFile).toList());
        units.values().removeIf(text -> !text.startsWith(DriverUnit.mark(layout)));
        return new Installation(units, read(files));
    }

    /** Also refuses to hide a package's unit, which lies in another folder. */
    public void requireNoForeignUnit(Installation current, Installation next) {
        for (ProcessRole role : Installation.UNIT_ROLES) {
            if (next.has(layout, role) && !current.has(layout, role)) {
                String file = Files.exists(layout.unitFile(role), LinkOption.NOFOLLOW_LINKS)
                        ? layout.unitFile(role).toString()
                        : systemctl.state(layout.unitName(role)).file();
                if (!file.isEmpty()) {
                    throw new CommandFailure(
                            "%s exists, and `berth plugin install %s` did not write it.".formatted(file, layout.name())
                                    + " Remove it, or give the plugin another name.");
                }
            }
        }
    }

    /** A unit that does not change keeps running. */
    public void change(Installation current, Installation next) {
        List<ProcessRole> stopped =
                new ArrayList<>(current.stoppedBy(next, layout).toList());
        Collections.reverse(stopped);
        try {
            for (ProcessRole role : stopped) {
                stop(role, !next.has(layout, role));
            }
            writeFiles(current, next);
            if (next.units().isEmpty()) {
                removeSocketDir();
            }
        } catch (IOException e) {
            throw CommandFailure.cannot("change the files of plugin " + layout.name(), e);
        }
        systemctl.run("daemon-reload");
        Installation.UNIT_ROLES.stream()
                .filter(role -> next.has(layout, role))
                .forEach(role -> systemctl.run("enable", "--now", layout.unitName(role)));
    }

    private void stop(ProcessRole role, boolean remove) throws IOException {
        systemctl.run("stop", layout.unitName(role));
        // A worker must not take the socket that an earlier layout left for the driver's.
        Files.deleteIfExists(layout.socket(role));
        if (role.servesNode()) {
            Files.deleteIfExists(layout.socket(ProcessRole.PLUGIN));
        }
        if (remove) {
            systemctl.run("disable", layout.unitName(role));
            Files.deleteIfExists(layout.unitFile(role));
        }
    }

    private void writeFiles(Installation current, Installation next) throws IOException {
        if (!next.files().isEmpty()) {
            Files.createDirectories(layout.configDir());
            Files.setPosixFilePermissions(layout.configDir(), PosixFilePermissions.fromString("rwx------"));
        }
        replace(current.files(), next.files(), "rw-------");
        replace(current.units(), next.units(), "rw-r--r--");
    }

    private static void replace(Map<Path, String> current, Map<Path, String> next, String mode) throws IOException {
        for (Map.Entry<Path, String> file : next.entrySet()) {
            if (!file.getValue().equals(current.get(file.getKey()))) {
                Path draft = Files.createTempFile(file.getKey().getParent(), ".berth", ".new");
                try {
                    Files.writeString(draft, file.getValue(), StandardOpenOption.WRITE, StandardOpenOption.SYNC);
                    Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString(mode));
                    Files.move(draft, file.getKey(), StandardCopyOption.ATOMIC_MOVE);
                } finally {
                    Files.deleteIfExists(draft);
                }
            }
        }
    }

    /** Whatever else the driver left there is set aside with the folder, so that the workers drop the plugin. */
    private void removeSocketDir() throws IOException {
        Files.deleteIfExists(layout.nodeOnlyFile());
        Path folder = layout.socketDir();
        if (Files.exists(folder) && !folder.toFile().delete()) {
            Path aside = Files.createTempDirectory(layout.pluginsDir(), "." + layout.name() + "-");
            Files.move(folder, aside, StandardCopyOption.ATOMIC_MOVE);
        }
    }

    private static Map<Path, String> read(Collection<Path> files) {
        Map<Path, String> texts = new HashMap<>();
        for (Path file : files) {
            try {
                if (Files.isRegularFile(file)) {
                    texts.put(file, new String(Files.readAllBytes(file), UTF_8));
                }
            } catch (IOException e) {
                throw CommandFailure.cannot("read " + file, e);
            }
        }
        return texts;
    }
}
