package berth.model.spec;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The owner and permissions of a volume's top directory. What is absent is left as it is. */
public record TopDirectory(
        @Nullable Long uid, @Nullable Long gid, @Nullable Integer mode) {
    /** In a PUT, it takes an earlier ownership off the volume. */
    public boolean isEmpty() {
        return uid == null && gid == null && mode == null;
    }

    /** Each absent part is taken from {@code defaults}, unless all are. */
    TopDirectory over(@Nullable TopDirectory defaults) {
        return defaults == null || isEmpty()
                ? this
                : new TopDirectory(
                        uid == null ? defaults.uid : uid,
                        gid == null ? defaults.gid : gid,
                        mode == null ? defaults.mode : mode);
    }

    public @Nullable String octalMode() {
        return mode == null ? null : "%04o".formatted(mode);
    }

    @Override
    public String toString() {
        return Stream.of("uid " + uid, "gid " + gid, "mode " + octalMode())
                .filter(part -> !part.endsWith("null"))
                .collect(Collectors.joining(", "));
    }
}
