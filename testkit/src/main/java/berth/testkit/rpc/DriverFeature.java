package berth.testkit.rpc;

import berth.testkit.driver.StrictDriver;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** What a {@link StrictDriver} advertises. Using anything that it does not advertise is a breach. */
public enum DriverFeature {
    CONTROLLER,
    CREATE,
    ATTACH,
    ATTACH_READ_ONLY,
    LIST,
    LIST_ATTACHMENTS,
    GET_VOLUME,
    CAPACITY,
    SNAPSHOT,
    CLONE,
    MODIFY,
    CONTROLLER_EXPAND,
    NODE_EXPAND,
    /** Volumes grow only while detached. Without this, a driver that expands does it online. */
    OFFLINE_GROWTH,
    STAGE,
    STATS,
    CONDITION,
    /** SINGLE_NODE_SINGLE_WRITER and SINGLE_NODE_MULTI_WRITER. */
    SINGLE_NODE_MODES,
    MOUNT_GROUP,
    TOPOLOGY;

    /** A well-equipped cloud disk: everything but topology and the offline restriction. The caller may change the set. */
    public static Set<DriverFeature> usual() {
        return EnumSet.complementOf(EnumSet.of(OFFLINE_GROWTH, TOPOLOGY));
    }

    public static Set<DriverFeature> usualWith(DriverFeature... added) {
        Set<DriverFeature> features = usual();
        features.addAll(List.of(added));
        return features;
    }

    public static Set<DriverFeature> usualWithout(DriverFeature... removed) {
        Set<DriverFeature> features = usual();
        features.removeAll(List.of(removed));
        return features;
    }
}
