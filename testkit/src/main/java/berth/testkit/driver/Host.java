package berth.testkit.driver;

import java.util.Map;

/**
 * A machine that the driver knows.
 *
 * @param name how tests and the call log speak of it
 * @param maxVolumes its attach limit, or 0
 */
public record Host(String name, Map<String, String> topology, int maxVolumes) {
    public static Host named(String name) {
        return new Host(name, Map.of(), 0);
    }

    /** Unlike its name, so that a caller who confuses the two is caught. */
    public String csiNodeId() {
        return "i-" + new StringBuilder(name).reverse();
    }
}
