package berth.localcsi;

import java.util.Objects;

/**
 * What is known of the data itself, and so passes to its copies.
 *
 * @param bytes the capacity; 0 for a directory that was given none
 * @param blank no workload can have written to the image, so it may be formatted
 * @param fileSystemBytes the capacity to which the image's file system was last fitted
 */
record Content(Backing backing, long bytes, boolean blank, long fileSystemBytes) {
    Content {
        Objects.requireNonNull(backing, "backing");
    }

    static Content empty(Backing backing) {
        return new Content(backing, 0, backing == Backing.IMAGE, 0);
    }

    Content resized(long newBytes) {
        return new Content(backing, newBytes, blank, fileSystemBytes);
    }

    Content used() {
        return new Content(backing, bytes, false, fileSystemBytes);
    }

    Content fitted() {
        return new Content(backing, bytes, false, bytes);
    }

    boolean owesGrowth() {
        return fileSystemBytes < bytes;
    }
}
