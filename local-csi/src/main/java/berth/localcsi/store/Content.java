package berth.localcsi.store;

import berth.localcsi.request.Backing;
import java.util.Objects;

/**
 * Facts about a volume's data, which its snapshots and clones inherit.
 *
 * @param bytes the capacity; 0 for a directory that was given none
 * @param blank no workload can have written to the image, so it may be formatted
 * @param fileSystemBytes the capacity to which the image's file system was last fitted
 */
public record Content(Backing backing, long bytes, boolean blank, long fileSystemBytes) {
    public Content {
        Objects.requireNonNull(backing, "backing");
    }

    public static Content empty(Backing backing) {
        return new Content(backing, 0, backing == Backing.IMAGE, 0);
    }

    public Content resized(long newBytes) {
        return new Content(backing, newBytes, blank, fileSystemBytes);
    }

    public Content used() {
        return new Content(backing, bytes, false, fileSystemBytes);
    }

    public Content fitted() {
        return new Content(backing, bytes, false, bytes);
    }

    public boolean needsGrowth() {
        return fileSystemBytes < bytes;
    }
}
