package berth.localcsi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.regex.Pattern;

/** The folder that all instances of the driver on one machine share. */
final class Root implements AutoCloseable {
    /** Of the layout and of every record. */
    static final int FORMAT = 1;

    private static final List<String> FOLDERS = List.of("volumes", "snapshots", "nodes", "work", "binds", "frozen");
    private static final Pattern NODE_ID = Pattern.compile("local-[A-Za-z0-9][A-Za-z0-9._\\[\\]-]{0,127}");

    private final Path path;
    private final Locks locks;

    private Root(Path path) throws IOException {
        this.path = path;
        this.locks = Locks.open(path.resolve("lock"));
    }

    static Root open(Path folder) throws IOException {
        Root root = new Root(Files.createDirectories(folder).toRealPath());
        try {
            return root.locks.holding("the root", root::prepare);
        } catch (IOException | RuntimeException e) {
            root.close();
            throw e;
        }
    }

    private Root prepare() throws IOException {
        Path format = path.resolve("format");
        boolean fresh = !Files.exists(format);
        String found = fresh ? String.valueOf(FORMAT) : Files.readString(format).strip();
        if (!found.equals(String.valueOf(FORMAT))) {
            throw new IOException("it is in format " + Fields.quote(found) + ", which needs a newer berth");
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

    Locks locks() {
        return locks;
    }

    Path folder(String name) {
        return path.resolve(name);
    }

    FileStore disk() throws IOException {
        return Files.getFileStore(path);
    }

    /** Whether a mount at this path would hide some of the driver's own files. */
    boolean overlaps(Path other) {
        return path.startsWith(other) || FOLDERS.stream().anyMatch(name -> other.startsWith(folder(name)));
    }

    static boolean isNodeId(String csiNodeId) {
        return NODE_ID.matcher(csiNodeId).matches();
    }

    void addNode(String csiNodeId) throws IOException {
        Files.write(folder("nodes").resolve(csiNodeId), new byte[0]);
    }

    boolean hasNode(String csiNodeId) {
        return isNodeId(csiNodeId) && Files.exists(folder("nodes").resolve(csiNodeId));
    }

    @Override
    public void close() throws IOException {
        locks.close();
    }
}
