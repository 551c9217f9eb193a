package berth.localcsi.os;

import berth.csi.v1.VolumeUsage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How full a volume is. */
public record DiskUsage(VolumeUsage bytes, VolumeUsage inodes) {
    private static final long LEAST_MARGIN = 1L << 20;
    private static final long GREATEST_MARGIN = 8L << 20;
    private static final Pattern DU_TOTAL = Pattern.compile("^([0-9]+)\t", Pattern.MULTILINE);

    public static DiskUsage ofFileSystem(Path path) throws IOException {
        // The JDK does not count inodes.
        long[] figures = Arrays.stream(SystemTools.run("stat", "-f", "-c", "%S %b %f %a %c %d", path)
                        .split(" ", -1))
                .mapToLong(Long::parseLong)
                .toArray();
        long blockSize = figures[0];
        long blocks = figures[1];
        long freeBlocks = figures[2];
        long usableBlocks = figures[3];
        long inodes = figures[4];
        long freeInodes = figures[5];
        return new DiskUsage(
                usage(
                        VolumeUsage.Unit.BYTES,
                        blocks * blockSize,
                        (blocks - freeBlocks) * blockSize,
                        usableBlocks * blockSize),
                usage(VolumeUsage.Unit.INODES, inodes, inodes - freeInodes, freeInodes));
    }

    /** Walks the directory for its bytes. Inodes are those of the file system that it shares. */
    public static DiskUsage ofDirectory(Path directory, long capacity) throws IOException {
        DiskUsage host = ofFileSystem(directory);
        // du complains of files that vanish under it, and still gives the total.
        SystemTools.Result du = SystemTools.attempt("du", "-s", "-k", "-x", directory);
        Matcher total = DU_TOTAL.matcher(du.output());
        if (!total.find()) {
            throw new IOException("Cannot measure " + directory + ": " + du.oneLine());
        }
        long used = Long.parseLong(total.group(1)) * 1024;
        long size = capacity > 0 ? capacity : host.bytes().getTotal();
        long available = Math.max(0, Math.min(size - used, host.bytes().getAvailable()));
        return new DiskUsage(usage(VolumeUsage.Unit.BYTES, size, used, available), host.inodes());
    }

    /** Whether a file system may refuse writes. XFS never shows zero, and a large write fails on ext4 before that. */
    public static boolean isFull(long availableBytes, long totalBytes) {
        return availableBytes <= Math.max(LEAST_MARGIN, Math.min(totalBytes / 50, GREATEST_MARGIN));
    }

    private static VolumeUsage usage(VolumeUsage.Unit unit, long total, long used, long available) {
        return VolumeUsage.newBuilder()
                .setUnit(unit)
                .setTotal(total)
                .setUsed(used)
                .setAvailable(available)
                .build();
    }
}
