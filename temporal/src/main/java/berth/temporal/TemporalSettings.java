package berth.temporal;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where Temporal is, and how to prove who we are. The API key is read from its file at each call. */
public record TemporalSettings(
        String address,
        String namespace,
        @Nullable Tls tls,
        @Nullable Path apiKeyFile) {
    /** PEM files. Without {@code ca} the system's authorities are trusted; {@code key} is PKCS#8. */
    public record Tls(
            @Nullable Path ca,
            @Nullable Path cert,
            @Nullable Path key,
            @Nullable String serverName) {}
}
