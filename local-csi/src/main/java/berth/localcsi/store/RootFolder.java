package berth.localcsi.store;

import static berth.localcsi.request.Refusals.invalid;
import static java.nio.charset.StandardCharsets.UTF_8;

import berth.localcsi.os.DurableFiles;
import berth.localcsi.request.RequestFields;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.regex.Pattern;

/** The folder that all instances of the driver on one machine share. */
public final class RootFolder implements AutoCloseable {
    /** The version of the folder layout and of every record. */
    static final int FORMAT = 1;

    private static final List<String> FOLDERS = List.of("volumes", "snapshots", "nodes", "work", "binds", "frozen");
    private static final Pattern NODE_ID = Pattern.compile("local-[A-Za-z0-9][A-Za-z0-9._\\[\\]-]{0,127}");

    private final Path path;
    private final FileLocks locks;

    private RootFolder(Path path) throws IOException {
        this.path = path;
        this.locks = FileLocks.open(path.resolve("lock"));
    }

    public static RootFolder open(Path folder) throws IOException {
        RootFolder root = new RootFolder(Files.createDirectories(folder).toRealPath());
        try {
            return root.locks.holding("the root", root::prepare);
        } catch (IOException | RuntimeException e) {
            root.close();
            throw e;
        }
    }

    private RootFolder prepare() throws IOException {
        Path format = path.resolve("format");
        boolean fresh = !Files.exists(format);
        String found = fresh ? String.valueOf(FORMAT) : Files.readString(format).strip();
        if (!found.equals(String.valueOf(FORMAT))) {
            throw new IOException("it is in format " + RequestFields.quote(found) + ", which needs a newer berth");
        }
        for (String name : FOLDERS) {
            Path folder = path.resolve(name);
            // The driver deletes what it finds in some of these, so it adopts no folder that has content.
            if (fresh && Files.isDirectory(folder) && !DurableFiles.list(folder).isEmpty()) {
                throw new IOException(folder + " holds files that the driver did not put there");
            }
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
        if (fresh) {
            DurableFiles.write(format, (FORMAT + "\n").getBytes(UTF_8));
        }
        return this;
    }

    public FileLocks locks() {
        return locks;
    }

    public Path folder(String name) {
        return path.resolve(name);
    }

    public FileStore disk() throws IOException {
        return Files.getFileStore(path);
    }

    /** Reads a request's path, and refuses one where a mount would hide some of the driver's own files. */
    public Path mountPath(String value, String field) throws IOException {
        Path point = RequestFields.path(value, field);
        if (path.startsWith(point) || FOLDERS.stream().anyMatch(name -> point.startsWith(folder(name)))) {
            throw invalid(field + " " + point + " overlaps the driver's own files. Choose a path outside --root.");
        }
        return point;
    }

    public static boolean isNodeId(String csiNodeId) {
        return NODE_ID.matcher(csiNodeId).matches();
    }

    public void addNode(String csiNodeId) throws IOException {
        Files.write(folder("nodes").resolve(csiNodeId), new byte[0]);
    }

    public boolean hasNode(String csiNodeId) {
        return isNodeId(csiNodeId) && Files.exists(folder("nodes").resolve(csiNodeId));
    }

    @Override
    public void close() throws IOException {
        locks.close();
    }
}
