package berth.testkit.driver;

import berth.csi.v1.CapacityRange;
import berth.csi.v1.Topology;
import berth.csi.v1.VolumeCapability;
import berth.csi.v1.VolumeCapability.AccessMode.Mode;
import berth.testkit.driver.Breach.Kind;
import java.util.Map;

/** CSI's rules for the parts that several requests share. */
final class RequestRules {
    private final Storage storage;
    private final Referee referee;

    RequestRules(Storage storage) {
        this.storage = storage;
        this.referee = storage.referee();
    }

    static boolean spansNodes(Mode mode) {
        return mode.name().startsWith("MULTI_NODE");
    }

    static boolean sharesNode(Mode mode) {
        return spansNodes(mode) || mode == Mode.SINGLE_NODE_MULTI_WRITER;
    }

    Mode capability(Call call, VolumeCapability capability) {
        Mode mode = capability.getAccessMode().getMode();
        referee.require(mode != Mode.UNKNOWN, call, Kind.MALFORMED, "no access mode");
        referee.require(capability.hasBlock() || capability.hasMount(), call, Kind.MALFORMED, "no access type");
        boolean newer = mode == Mode.SINGLE_NODE_SINGLE_WRITER || mode == Mode.SINGLE_NODE_MULTI_WRITER;
        needs(call, newer, Feature.SINGLE_NODE_MODES);
        needs(call, !capability.getMount().getVolumeMountGroup().isEmpty(), Feature.MOUNT_GROUP);
        return mode;
    }

    void needs(Call call, boolean used, Feature feature) {
        referee.require(!used || storage.has(feature), call, Kind.UNADVERTISED, "it needs " + feature);
    }

    void range(Call call, CapacityRange range) {
        boolean bounded = range.getRequiredBytes() > 0 || range.getLimitBytes() > 0;
        referee.require(bounded, call, Kind.MALFORMED, "the capacity range has no bound");
    }

    void volumeContext(Call call, Disk disk, Map<String, String> sent) {
        boolean intact = disk.seeded || sent.equals(disk.context());
        referee.require(intact, call, Kind.WRONG_ID, "the volume context became " + sent);
    }

    void publishContext(Call call, Disk disk, Map<String, String> sent) {
        Map<String, String> given = storage.has(Feature.ATTACH) ? disk.publishContext(call.host()) : Map.of();
        referee.require(sent.equals(given), call, Kind.WRONG_ID, "the publish context became " + sent);
    }

    void reachable(Call call, Disk disk) {
        Map<String, String> segments = storage.host(call).topology();
        boolean reachable = disk.reach.isEmpty()
                || disk.reach.stream()
                        .map(Topology::getSegmentsMap)
                        .anyMatch(place -> segments.entrySet().containsAll(place.entrySet()));
        referee.require(reachable, call, Kind.PLACEMENT, "the host is outside the volume's topology");
    }

    void noOtherNode(Call call, Disk disk, Mode mode) {
        for (Presence other : disk.elsewhere(call.host())) {
            referee.require(
                    spansNodes(mode) || !other.inUse(), call, Kind.SECOND_WRITER, "it is in use on " + other.host);
        }
    }
}
