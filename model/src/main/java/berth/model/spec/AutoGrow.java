package berth.model.spec;

/**
 * When a volume grows by itself.
 *
 * @param whenUsed a percentage of its file system
 * @param byPercent of its size; 0 if it grows by {@code byBytes}
 * @param max the size at which it stops
 */
public record AutoGrow(int whenUsed, int byPercent, long byBytes, long max) {
    /** In a PUT, it takes an earlier policy off the volume. */
    public static final AutoGrow OFF = new AutoGrow(0, 0, 0, 0);

    private static final long MIB = 1 << 20;

    /** In whole MiB, but never past {@code max}. */
    public long after(long bytes) {
        double wanted = bytes + (byPercent == 0 ? byBytes : bytes * (byPercent / 100.0));
        return (long) Math.min((double) max, Math.ceil(wanted / MIB) * MIB);
    }
}
