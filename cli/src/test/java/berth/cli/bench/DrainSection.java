package berth.cli.bench;

import berth.testkit.driver.Call;
import berth.testkit.driver.Rpc;
import berth.testkit.stack.Patience;
import berth.testkit.stack.Volume;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Whether the time to restore or to drain a node is in proportion to its attachments. */
final class DrainSection implements Section {
    private static final String ROUTE = "/nodes/" + Rig.NODE + "/drain";

    private record Seconds(double reboot, double drain) {}

    @Override
    public void run(Rig rig, Figures figures) {
        int few = rig.scaled(50);
        int many = 4 * few;
        Seconds small = measure(rig, figures, few);
        Seconds large = measure(rig, figures, many);
        String comparison = " time per attachment, %d against %d".formatted(many, few);
        figures.add("reboot" + comparison, large.reboot() / small.reboot() / 4, "x", 1.5);
        figures.add("drain" + comparison, large.drain() / small.drain() / 4, "x", 1.5);
    }

    private static Seconds measure(Rig rig, Figures figures, int count) {
        List<Volume> volumes = rig.volumes(count);
        rig.attachAll(volumes);
        double reboot = reboot(rig, count);
        volumes.forEach(volume -> volume.awaitAttached(Rig.ATTACHMENT));
        double drain = Samples.time(() -> rig.api.put(ROUTE + "?wait=10m", "").expect(200)) / 1000;
        rig.api.delete(ROUTE).expect(200);
        figures.add("mounts back after a reboot, " + count + " attachments", reboot, "s");
        figures.add("drain, " + count + " attachments", drain, "s");
        return new Seconds(reboot, drain);
    }

    /** From the new worker's first call to its plugin, so that the start of a JVM does not flatter the ratio. */
    private static double reboot(Rig rig, int count) {
        rig.machine.powerOff();
        int before = rig.disk.calls().size();
        rig.machine.powerOn();
        List<Call> calls = Patience.await("the mounts to return")
                .until(
                        () -> rig.disk.calls().stream()
                                .skip(before)
                                .filter(call -> call.host().equals(Rig.NODE))
                                .toList(),
                        seen -> publishes(seen).map(Call::subject).distinct().count() == count);
        Instant last = publishes(calls)
                .map(Call::arrivedAt)
                .max(Comparator.naturalOrder())
                .orElseThrow();
        return Duration.between(calls.get(0).arrivedAt(), last).toMillis() / 1000.0;
    }

    private static Stream<Call> publishes(List<Call> calls) {
        return calls.stream().filter(call -> call.rpc() == Rpc.NODE_PUBLISH && call.succeeded());
    }
}
