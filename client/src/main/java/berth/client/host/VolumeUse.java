package berth.client.host;

/**
 * Whether anything on this host uses a volume.
 *
 * @param why a sentence that names the user, or what kept the search from seeing; empty if it is unused
 */
public record VolumeUse(Verdict verdict, String why) {
    public static final VolumeUse UNUSED = new VolumeUse(Verdict.UNUSED, "");

    public enum Verdict {
        USED,
        UNUSED,
        UNKNOWN
    }

    public static VolumeUse used(String why) {
        return new VolumeUse(Verdict.USED, why);
    }

    public static VolumeUse unknown(String why) {
        return new VolumeUse(Verdict.UNKNOWN, why);
    }
}
