package berth.testkit.driver;

import berth.csi.v1.CapacityRange;
import berth.csi.v1.Topology;
import berth.csi.v1.VolumeCapability;
import berth.csi.v1.VolumeCapability.AccessMode.Mode;
import berth.testkit.rpc.Breach.Kind;
import berth.testkit.rpc.CallChecker;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.rpc.ReceivedCall;
import java.util.Map;

/** CSI's rules for the parts that several requests share. */
final class RequestRules {
    private final Storage storage;
    private final CallChecker checker;

    RequestRules(Storage storage) {
        this.storage = storage;
        this.checker = storage.checker();
    }

    static boolean spansNodes(Mode mode) {
        return mode.name().startsWith("MULTI_NODE");
    }

    static boolean sharesNode(Mode mode) {
        return spansNodes(mode) || mode == Mode.SINGLE_NODE_MULTI_WRITER;
    }

    Mode capability(ReceivedCall call, VolumeCapability capability) {
        Mode mode = capability.getAccessMode().getMode();
        checker.require(mode != Mode.UNKNOWN, call, Kind.MALFORMED, "no access mode");
        checker.require(capability.hasBlock() || capability.hasMount(), call, Kind.MALFORMED, "no access type");
        boolean newer = mode == Mode.SINGLE_NODE_SINGLE_WRITER || mode == Mode.SINGLE_NODE_MULTI_WRITER;
        needs(call, newer, DriverFeature.SINGLE_NODE_MODES);
        needs(call, !capability.getMount().getVolumeMountGroup().isEmpty(), DriverFeature.MOUNT_GROUP);
        return mode;
    }

    void needs(ReceivedCall call, boolean used, DriverFeature feature) {
        checker.require(!used || storage.has(feature), call, Kind.UNADVERTISED, "it needs " + feature);
    }

    void range(ReceivedCall call, CapacityRange range) {
        boolean bounded = range.getRequiredBytes() > 0 || range.getLimitBytes() > 0;
        checker.require(bounded, call, Kind.MALFORMED, "the capacity range has no bound");
    }

    void volumeContext(ReceivedCall call, Disk disk, Map<String, String> sent) {
        boolean intact = disk.seeded || sent.equals(disk.context());
        checker.require(intact, call, Kind.WRONG_ID, "the volume context became " + sent);
    }

    void publishContext(ReceivedCall call, Disk disk, Map<String, String> sent) {
        Map<String, String> given = storage.has(DriverFeature.ATTACH) ? disk.publishContext(call.host()) : Map.of();
        checker.require(sent.equals(given), call, Kind.WRONG_ID, "the publish context became " + sent);
    }

    void reachable(ReceivedCall call, Disk disk) {
        Map<String, String> segments = storage.host(call).topology();
        boolean reachable = disk.reach.isEmpty()
                || disk.reach.stream()
                        .map(Topology::getSegmentsMap)
                        .anyMatch(place -> segments.entrySet().containsAll(place.entrySet()));
        checker.require(reachable, call, Kind.PLACEMENT, "the host is outside the volume's topology");
    }

    void noOtherNode(ReceivedCall call, Disk disk, Mode mode) {
        for (DiskOnHost other : disk.elsewhere(call.host())) {
            checker.require(
                    spansNodes(mode) || storage.allowsSecondWriter || !other.inUse(),
                    call,
                    Kind.SECOND_WRITER,
                    "it is in use on " + other.host);
        }
    }
}
