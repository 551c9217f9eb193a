package berth.testkit.chaos;

/**
 * Counts a node's reboots, drains and fences, which explain a missing mount or attachment. Tenants hold its lock while
 * they use their files, so that no reboot unmounts them meanwhile.
 */
final class NodeDisruptions {
    /** The counts at the moment when an attachment was asked for. */
    record Mark(int reboots, int evictions, boolean evicting) {}

    private final String name;
    private int reboots;
    private int evictions;
    private boolean evicting;

    NodeDisruptions(String name) {
        this.name = name;
    }

    String name() {
        return name;
    }

    synchronized Mark mark() {
        return new Mark(reboots, evictions, evicting);
    }

    /** Whether a drain or a fence may have ended an attachment that was asked for at the mark. */
    synchronized boolean evictedSince(Mark mark) {
        return mark.evicting() || evictions != mark.evictions();
    }

    synchronized boolean rebootedSince(Mark mark) {
        return reboots != mark.reboots();
    }

    synchronized void noteReboot() {
        reboots++;
    }

    /** A drain or a fence begins. */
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
