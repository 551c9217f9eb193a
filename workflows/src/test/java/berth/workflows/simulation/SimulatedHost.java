package berth.workflows.simulation;

import berth.model.id.AttachmentName;
import berth.model.id.CsiNodeId;
import berth.model.id.NodeId;
import berth.workflows.VolumeSamples;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;

/** What is true of one host, whatever berth believes. */
final class SimulatedHost {
    final NodeId name;
    /** Target name, and whether it is writable. */
    final Map<AttachmentName, Boolean> targets = new TreeMap<>();

    CsiNodeId csiId;
    int boot;
    boolean workerUp = true;
    Instant presentSince = VolumeSamples.START;
    boolean staged;
    /** An operator has made sure that it cannot write. */
    boolean cutOff;
    /** The storage dropped its attachment behind berth's back. */
    boolean drifted;

    SimulatedHost(String name) {
        this.name = new NodeId(name);
        this.csiId = new CsiNodeId("i-" + name);
    }

    boolean hasMounts() {
        return staged || !targets.isEmpty();
    }

    String bootId() {
        return "boot-" + boot;
    }

    void reboot() {
        boot++;
        staged = false;
        targets.clear();
    }
}
