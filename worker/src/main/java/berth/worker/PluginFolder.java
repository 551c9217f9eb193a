package berth.worker;

import static java.util.Objects.requireNonNullElse;

import berth.model.id.PluginName;
import berth.model.text.Names;
import berth.workflows.step.StepKind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds plugins in a folder that has one folder for each, so that a new driver needs no restart of a worker. */
public final class PluginFolder {
    private static final Logger LOG = LoggerFactory.getLogger(PluginFolder.class);

    /** Each costs a worker some threads and long polls. */
    private static final int MOST_PLUGINS = 64;

    private static final String SHARED_SOCKET = "csi.sock";
    private static final String NODE_SOCKET = "node.sock";
    private static final String CONTROLLER_SOCKET = "controller.sock";
    private static final String NODE_ONLY = "node-only";

    /** {@code nodeOnly} means that it is used without the controller that it advertises. */
    public record Entry(Path socket, boolean nodeOnly) {}

    private final Path folder;
    private final StepKind.Side side;
    private final Set<String> warnings = ConcurrentHashMap.newKeySet();

    /** The folder need not exist yet. */
    public PluginFolder(Path folder, StepKind.Side side) {
        this.folder = folder;
        this.side = side;
    }

    /** The plugins that have a socket for this side now. */
    public Map<PluginName, Entry> scan() {
        Map<PluginName, Entry> found = new TreeMap<>();
        String[] names = requireNonNullElse(folder.toFile().list(), new String[0]);
        for (String name : new TreeSet<>(List.of(names))) {
            entry(folder.resolve(name)).ifPresent(entry -> {
                if (Names.isValid(name) && found.size() < MOST_PLUGINS) {
                    found.put(new PluginName(name), entry);
                } else if (warnings.add(name)) {
                    LOG.warn(
                            "{} is skipped: its name is not that of a plugin, or the folder has over {}.",
                            entry.socket(),
                            MOST_PLUGINS);
                }
            });
        }
        return found;
    }

    /** The plugins that are installed, and have no socket for either side. */
    public List<String> withoutSockets() {
        return Stream.of(requireNonNullElse(folder.toFile().list(), new String[0]))
                .filter(name -> Names.isValid(name) && Files.isDirectory(folder.resolve(name)))
                .filter(name -> Stream.of(NODE_SOCKET, CONTROLLER_SOCKET, SHARED_SOCKET)
                        .noneMatch(socket -> Files.exists(folder.resolve(name).resolve(socket))))
                .sorted()
                .toList();
    }

    /** Whether it is installed. Its socket comes and goes as it restarts. */
    boolean has(PluginName plugin) {
        return Files.isDirectory(folder.resolve(plugin.value()));
    }

    private Optional<Entry> entry(Path plugin) {
        boolean nodeOnly = Files.exists(plugin.resolve(NODE_ONLY));
        boolean onNode = side == StepKind.Side.NODE;
        return Stream.of(onNode ? NODE_SOCKET : CONTROLLER_SOCKET, SHARED_SOCKET)
                .map(plugin::resolve)
                .filter(socket -> (onNode || !nodeOnly) && Files.exists(socket))
                .findFirst()
                .map(socket -> new Entry(socket, nodeOnly));
    }
}
