package berth.testkit.driver;

import java.util.Map;

/**
 * A machine that the driver knows.
 *
 * @param name how tests and the call log speak of it
 * @param maxVolumes its attach limit, or 0
 */
public record StorageHost(String name, Map<String, String> topology, int maxVolumes) {
    public static StorageHost named(String name) {
        return new StorageHost(name, Map.of(), 0);
    }

    /** Differs from the host's name, so that a caller who confuses the two is caught. */
    public String csiNodeId() {
        return "i-" + new StringBuilder(name).reverse();
    }
}
