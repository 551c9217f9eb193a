package berth.files.syntax;

/** What one file may hold. */
public final class FileLimits {
    static final int FILE_MIB = 8;
    public static final int FILE_BYTES = FILE_MIB << 20;
    static final int DEPTH = 64;
    static final int YAML_LINE_KIB = 256;
    static final int YAML_ALIASES = 1_000;
    static final int YAML_VALUES = 1_000_000;
    public static final int TOPOLOGIES = 256;

    private FileLimits() {}

    static VolumeFileException tooDeep(SourceLine place) {
        return place.error("This is nested more than " + DEPTH + " levels deep, which no volume needs. Flatten it.");
    }
}
