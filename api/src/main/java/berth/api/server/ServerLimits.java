package berth.api.server;

import java.time.Duration;

/**
 * Changes and reads are counted apart, so that waiting changes never keep out a read. Each limit is that of one cluster, and all together get twice as many.
 *
 * @param idleTimeout how long a client may stay silent; it does not run while a request waits for its answer
 * @param stopGrace how long open requests may take to finish when the server stops
 */
public record ServerLimits(int openChanges, int openReads, Duration idleTimeout, Duration stopGrace) {
    public static final ServerLimits STANDARD =
            new ServerLimits(4096, 1024, Duration.ofSeconds(75), Duration.ofSeconds(3));

    static final int BODY_BYTES = 256 * 1024;
}
