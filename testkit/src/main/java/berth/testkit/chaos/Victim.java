package berth.testkit.chaos;

import berth.testkit.stack.Machine;

/** A machine, and the record that tenants keep of what was done to it. */
record Victim(Machine machine, Site site) {
    static Victim of(Machine machine) {
        return new Victim(machine, new Site(machine.name()));
    }

    String name() {
        return machine.name();
    }

    void powerOff() {
        synchronized (site) {
            site.noteReboot();
            machine.powerOff();
        }
    }
}
