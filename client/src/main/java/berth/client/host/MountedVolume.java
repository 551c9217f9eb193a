package berth.client.host;

import berth.client.rest.ClientJson;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A volume that is staged or published on this host.
 *
 * @param name that of its folder: its ID, shortened if long
 * @param plugin absent if the node worker has no record of it that can be read
 * @param fuse whether a process serves its mount, which then dies with that process
 */
public record MountedVolume(String name, @Nullable String plugin, boolean fuse) {
    private static final Pattern UNDER_DATA_FOLDER = Pattern.compile("(.*?)/volumes/([^/]+)/(?:stage|at)(?:/.*)?");

    /**
     * Those in {@code dataDir}, and those mounted in any other node's data folder.
     *
     * @param process the folder in /proc of a process that has the host's mounts
     */
    public static List<MountedVolume> all(Path process, Path dataDir) throws IOException {
        Path own = Files.exists(dataDir) ? dataDir.toRealPath() : dataDir;
        Map<Path, Boolean> fuseByFolder = new TreeMap<>();
        for (NamespaceMounts.Entry mount : NamespaceMounts.read(process).entries()) {
            Matcher point = UNDER_DATA_FOLDER.matcher(mount.point());
            if (NamespaceMounts.isWithin(mount.point(), own + "/volumes")) {
                point.region(own.toString().length(), mount.point().length());
            }
            if (point.matches()) {
                Path data = Path.of(mount.point().substring(0, point.end(1)));
                if (data.equals(own) || Files.exists(data.resolve("node.json"))) {
                    Path folder = data.resolve("volumes").resolve(point.group(2));
                    fuseByFolder.merge(folder, mount.type().startsWith("fuse"), Boolean::logicalOr);
                }
            }
        }
        // A target may also be a link or a device, which no mount table shows.
        for (Path folder : entries(own.resolve("volumes"))) {
            if (!entries(folder.resolve("at")).isEmpty()) {
                fuseByFolder.putIfAbsent(folder, false);
            }
        }
        List<MountedVolume> volumes = new ArrayList<>();
        fuseByFolder.forEach((folder, fuse) ->
                volumes.add(new MountedVolume(String.valueOf(folder.getFileName()), pluginOf(folder), fuse)));
        return volumes;
    }

    /** True also if its plugin is not known. */
    public boolean mayBelongTo(String pluginName) {
        return plugin == null || plugin.equals(pluginName);
    }

    private static @Nullable String pluginOf(Path folder) {
        try {
            Object plugin = ClientJson.readMap(Files.readAllBytes(folder.resolve("held.json")))
                    .get("plugin");
            return plugin instanceof String name ? name : null;
        } catch (IOException unknown) {
            return null;
        }
    }

    private static Set<Path> entries(Path folder) throws IOException {
        Set<Path> entries = new TreeSet<>();
        try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder)) {
            stream.forEach(entries::add);
        } catch (NoSuchFileException | NotDirectoryException none) {
            return Set.of();
        }
        return entries;
    }
}
