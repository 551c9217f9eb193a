package berth.localcsi.request;

import static berth.localcsi.request.Refusals.invalid;
import static berth.localcsi.request.Refusals.outOfRange;

import berth.csi.v1.CapacityRange;

/** A checked capacity range. 0 means no bound. */
public record SizeRange(long required, long limit) {
    public static final long MIB = 1 << 20;
    public static final long SMALLEST_IMAGE = 16 * MIB;

    private static final long DEFAULT_IMAGE = 1024 * MIB;
    private static final long SECTOR = 512;

    public static SizeRange of(CapacityRange range) {
        long required = range.getRequiredBytes();
        long limit = range.getLimitBytes();
        if (required < 0 || limit < 0) {
            throw invalid("capacity_range must not be negative.");
        }
        if (limit > 0 && required > limit) {
            throw invalid("capacity_range requires " + required + " bytes, which is over its limit of " + limit + ".");
        }
        return new SizeRange(required, limit);
    }

    public boolean admits(long bytes) {
        return bytes >= required && (limit == 0 || bytes <= limit);
    }

    public long forDirectory(long floor) {
        long bytes = Math.max(required, floor);
        return checked(bytes == 0 ? limit : bytes);
    }

    /** The size of a new, empty image: the default, unless the range says otherwise. */
    public long forNewImage(long floor, long diskBytes) {
        long fallback = limit == 0 ? DEFAULT_IMAGE : Math.min(DEFAULT_IMAGE, limit - limit % SECTOR);
        return forImage(
                required == 0 ? Math.max(floor, Math.min(fallback, diskBytes - diskBytes % SECTOR)) : floor, diskBytes);
    }

    public long forImage(long floor, long diskBytes) {
        long bytes = Math.max(required, floor);
        if (bytes > diskBytes) {
            throw outOfRange("An image of " + bytes + " bytes is larger than the disk under --root, which has "
                    + diskBytes + ".");
        }
        return checked((bytes + SECTOR - 1) / SECTOR * SECTOR);
    }

    private long checked(long bytes) {
        if (!admits(bytes)) {
            throw outOfRange(
                    "The volume needs " + bytes + " bytes, which is over the limit of " + limit + ". Raise the limit.");
        }
        return bytes;
    }
}
