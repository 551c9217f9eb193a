package berth.testkit.os;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** File operations without checked exceptions. None follows a symbolic link while it walks. */
public final class Folders {
    private Folders() {}

    private interface FileWork<T> {
        T run() throws IOException;
    }

    public static Path temporary(String prefix) {
        return unchecked(() -> Files.createTempDirectory(prefix).toRealPath());
    }

    public static Path create(Path folder) {
        return unchecked(() -> Files.createDirectories(folder));
    }

    public static Path touch(Path file) {
        return Files.exists(file) ? file : write(file, "");
    }

    public static Path write(Path file, String text) {
        return unchecked(() -> Files.writeString(file, text));
    }

    public static String read(Path file) {
        return new String(unchecked(() -> Files.readAllBytes(file)), StandardCharsets.UTF_8);
    }

    /** The folder and all that is in it, parents first. */
    public static List<Path> walk(Path folder) {
        return unchecked(() -> {
            try (Stream<Path> paths = Files.walk(folder)) {
                return paths.toList();
            }
        });
    }

    public static void copy(Path from, Path to) {
        for (Path path : walk(from)) {
            Path copy = to.resolve(from.relativize(path));
            unchecked(() -> path.equals(from)
                    ? Files.createDirectories(copy)
                    : Files.copy(path, copy, StandardCopyOption.COPY_ATTRIBUTES, LinkOption.NOFOLLOW_LINKS));
        }
    }

    /** Deletes a folder with its contents, and refuses to while anything is mounted in it. */
    public static void delete(Path folder) {
        List<Path> mounts = MountPoints.under(folder);
        if (!mounts.isEmpty()) {
            throw new IllegalStateException("Not deleting " + folder + ", which has mounts: " + mounts);
        }
        walk(folder).stream()
                .sorted(Comparator.reverseOrder())
                .forEach(path -> unchecked(() -> Files.deleteIfExists(path)));
    }

    /** Deletes an empty file or an empty folder, and leaves anything else. */
    public static void deleteIfEmpty(Path path) {
        boolean emptyFile =
                Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS) && unchecked(() -> Files.size(path)) == 0;
        boolean emptyFolder =
                Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS) && walk(path).size() == 1;
        if (emptyFile || emptyFolder) {
            unchecked(() -> Files.deleteIfExists(path));
        }
    }

    private static <T> T unchecked(FileWork<T> work) {
        try {
            return work.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
