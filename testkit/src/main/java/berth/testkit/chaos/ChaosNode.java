package berth.testkit.chaos;

import berth.testkit.stack.TestNode;

/** A node of the chaos run, with the count of its disruptions. */
record ChaosNode(TestNode machine, NodeDisruptions disruptions) {
    static ChaosNode of(TestNode machine) {
        return new ChaosNode(machine, new NodeDisruptions(machine.name()));
    }

    String name() {
        return machine.name();
    }

    void powerOff(boolean dropDisks) {
        synchronized (disruptions) {
            disruptions.noteReboot();
            if (dropDisks) {
                machine.powerOffAndDropDisks();
            } else {
                machine.powerOff();
            }
        }
    }
}
