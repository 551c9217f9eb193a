package berth.testkit.chaos;

/** Counts the events on one machine that excuse what tenants find there. Its lock keeps a reboot off their files. */
final class Site {
    /** How things stood when an attachment was asked for. */
    record Era(int reboots, int evictions, boolean evicting) {}

    private final String name;
    private int reboots;
    private int evictions;
    private boolean evicting;

    Site(String name) {
        this.name = name;
    }

    String name() {
        return name;
    }

    synchronized Era era() {
        return new Era(reboots, evictions, evicting);
    }

    /** Whether a drain or a fence may have ended an attachment from that era. */
    synchronized boolean evictedSince(Era era) {
        return era.evicting() || evictions != era.evictions();
    }

    synchronized boolean rebootedSince(Era era) {
        return reboots != era.reboots();
    }

    synchronized void noteReboot() {
        reboots++;
    }

    /** Takes the machine for a drain or a fence, during which nothing else disrupts it. */
    synchronized void beginEviction() {
        evictions++;
        evicting = true;
    }

    synchronized void endEviction() {
        evicting = false;
    }

    synchronized boolean evicting() {
        return evicting;
    }
}
