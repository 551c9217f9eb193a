package berth.testkit.os;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** How a disk's data appears at a path. As in real drivers, whatever is already there counts as done. */
public enum Mounter {
    BIND_MOUNTS {
        @Override
        void expose(Path source, Path at, boolean readOnly) throws IOException {
            if (MountPoints.isMountPoint(at)) {
                return;
            }
            // A source that is a dead mount answers no stat.
            if (!Files.isRegularFile(source)) {
                Files.createDirectories(at);
            } else if (!Files.exists(at)) {
                Files.createFile(at);
            }
            Programs.run("mount", "-n", "-c", "-o", readOnly ? "bind,ro" : "bind", source.toString(), at.toString());
        }

        @Override
        void withdraw(Path at) {
            if (MountPoints.isMountPoint(at)) {
                MountPoints.unmount(at);
            }
        }
    },
    SYMBOLIC_LINKS {
        @Override
        void expose(Path source, Path at, boolean readOnly) throws IOException {
            // A staging path is a folder that the caller made, and need not be a mount.
            if (!Files.exists(at)) {
                Files.createSymbolicLink(at, source);
            }
        }

        @Override
        void withdraw(Path at) throws IOException {
            if (Files.isSymbolicLink(at)) {
                Files.delete(at);
            }
        }
    };

    abstract void expose(Path source, Path at, boolean readOnly) throws IOException;

    abstract void withdraw(Path at) throws IOException;

    /** Bind mounts where this process may make them, as tried in the given folder. */
    public static Mounter bestIn(Path folder) {
        Path trial = Folders.create(folder.resolve("mount-trial"));
        boolean permitted = Programs.succeeds("mount", "-n", "--bind", trial.toString(), trial.toString());
        if (permitted) {
            MountPoints.unmount(trial);
        }
        Folders.delete(trial);
        return permitted ? BIND_MOUNTS : SYMBOLIC_LINKS;
    }

    public void mount(Path source, Path at, boolean readOnly) {
        try {
            expose(source, at, readOnly);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void unmount(Path at) {
        try {
            withdraw(at);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
