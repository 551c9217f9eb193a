package berth.workflows.simulation;

import berth.model.id.AttachmentName;
import berth.model.id.CsiNodeId;
import berth.model.id.NodeId;
import berth.workflows.VolumeSamples;
import berth.workflows.info.MountFinding;
import berth.workflows.info.MountFinding.Fault;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;

/** What is true of one host, whatever berth believes. */
final class SimulatedHost {
    final NodeId name;
    /** Target name, and whether it is writable. */
    final Map<AttachmentName, Boolean> targets = new TreeMap<>();
    /** Targets that are in the mount table, and answer with an error. */
    final Set<AttachmentName> dead = new TreeSet<>();
    /** What its worker has recorded of each target, and last reported. */
    final Map<AttachmentName, MountFinding> watched = new TreeMap<>();

    CsiNodeId csiId;
    int boot;
    /** Of the last step that it acted on, as its ledger has it. */
    Instant mark;

    boolean workerUp = true;
    Instant presentSince = VolumeSamples.START;
    boolean staged;
    boolean stageDead;
    /** Its worker has recorded a staging mount that is gone. */
    boolean stageLost;
    /** A process has a mount of the volume of its own, which outlasts any unpublish. */
    boolean workload;
    /** An operator has made sure that it cannot write. */
    boolean cutOff;
    /** The storage dropped its attachment behind berth's back. */
    boolean drifted;
    /** A power cycle took its disk, so the driver finds no device. */
    boolean diskDropped;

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
        stageDead = false;
        stageLost = false;
        workload = false;
        targets.clear();
        dead.clear();
        watched.clear();
    }

    /** As drivers do, it takes whatever is in the mount table for done. */
    void publish(AttachmentName target, boolean writable, Instant now) {
        if (targets.put(target, writable) == null && stageDead) {
            dead.add(target);
        }
        watched.compute(target, (same, last) -> last == null || last.lostTarget() ? MountFinding.normal(now) : last);
    }

    void unpublish(AttachmentName target) {
        targets.remove(target);
        dead.remove(target);
        watched.remove(target);
    }

    /** One check by its worker. */
    void watch(BiConsumer<AttachmentName, MountFinding> report) {
        watched.replaceAll((target, last) -> {
            Fault atTarget = dead.contains(target) ? Fault.DEAD : targets.containsKey(target) ? Fault.NONE : Fault.GONE;
            Fault atStage = stageDead ? Fault.DEAD : stageLost ? Fault.GONE : Fault.NONE;
            MountFinding finding = new MountFinding(
                    last.mountedAt(), atTarget, atStage, atTarget == Fault.NONE && !stageDead ? null : "It is lost.");
            if (!finding.equals(last)) {
                report.accept(target, finding);
            }
            return finding;
        });
    }
}
