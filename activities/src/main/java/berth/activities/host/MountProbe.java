package berth.activities.host;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import org.jspecify.annotations.Nullable;

/**
 * What a mount answered when it was touched.
 *
 * @param error why it is dead
 * @param totalBytes 0 if unknown
 */
public record MountProbe(@Nullable String error, long totalBytes, long availableBytes) {
    private static final MountProbe UNKNOWN = new MountProbe(null, 0, 0);

    /** XFS refuses writes while it still reports some free blocks. */
    private static final long LEAST_FREE = 1 << 20;

    /** Blocks for as long as the mount hangs. */
    public static MountProbe of(Path path) {
        try {
            if (!Files.readAttributes(path, BasicFileAttributes.class).isDirectory()) {
                return UNKNOWN;
            }
            // NFS and FUSE answer a stat from their cache, and statfs from their server.
            long total = path.toFile().getTotalSpace();
            if (total > 0) {
                return new MountProbe(null, total, path.toFile().getUsableSpace());
            }
            // The JDK hides the error of statfs, and a listing meets the same one.
            try (DirectoryStream<Path> listing = Files.newDirectoryStream(path)) {
                boolean unused = listing.iterator().hasNext();
                return UNKNOWN;
            }
        } catch (AccessDeniedException | NoSuchFileException noSignOfDeath) {
            return UNKNOWN;
        } catch (DirectoryIteratorException e) {
            return new MountProbe(requireNonNull(e.getCause()).getMessage(), 0, 0);
        } catch (IOException e) {
            return new MountProbe(e instanceof FileSystemException failed ? failed.getReason() : e.getMessage(), 0, 0);
        }
    }

    /** {@code wasFull} doubles the room that is needed, so that the answer does not change with each write. */
    public boolean full(boolean wasFull) {
        return totalBytes > 0 && availableBytes <= Math.min(LEAST_FREE, totalBytes / 100) * (wasFull ? 2 : 1);
    }
}
