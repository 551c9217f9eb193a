package berth.cli.server;

import berth.cli.config.Address;
import java.nio.file.Path;
import java.time.Duration;

/** The defaults that the separate processes and {@code berth dev} share. */
public final class ServerDefaults {
    public static final Address API = new Address("127.0.0.1", 7070);
    public static final int TEMPORAL_PORT = 7233;
    public static final int UI_PORT = 8233;
    public static final Duration RPC_TIMEOUT = Duration.ofMinutes(2);
    public static final Duration PROBE_INTERVAL = Duration.ofSeconds(10);
    public static final Path NODE_DATA = Path.of("/var/lib/berth");
    public static final Path BOOT_ID_FILE = Path.of("/proc/sys/kernel/random/boot_id");

    private ServerDefaults() {}

    public static final Duration STATS_INTERVAL = Duration.ofMinutes(1);
}
