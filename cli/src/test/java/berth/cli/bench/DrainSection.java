package berth.cli.bench;

import berth.testkit.rpc.ReceivedCall;
import berth.testkit.rpc.Rpc;
import berth.testkit.stack.Await;
import berth.testkit.stack.TestVolume;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Whether the time to restore or to drain a node is in proportion to its attachments. */
final class DrainSection implements Section {
    private static final String ROUTE = "/nodes/" + BenchCluster.NODE + "/drain";

    private record Seconds(double reboot, double drain) {}

    @Override
    public void run(BenchCluster bench, Figures figures) {
        int few = bench.scaled(50);
        int many = 4 * few;
        Seconds small = measure(bench, figures, few);
        Seconds large = measure(bench, figures, many);
        String comparison = " time per attachment, %d against %d".formatted(many, few);
        figures.add("reboot" + comparison, large.reboot() / small.reboot() / 4, "x");
        figures.add("drain" + comparison, large.drain() / small.drain() / 4, "x");
    }

    private static Seconds measure(BenchCluster bench, Figures figures, int count) {
        List<TestVolume> volumes = bench.volumes(count);
        bench.attachAll(volumes);
        double reboot = reboot(bench, count);
        volumes.forEach(volume -> volume.awaitAttached(BenchCluster.ATTACHMENT));
        double drain = Timings.time(() -> bench.api.put(ROUTE + "?wait=10m", "").expect(200)) / 1000;
        bench.api.delete(ROUTE).expect(200);
        figures.add("mounts back after a reboot, " + count + " attachments", reboot, "s");
        figures.add("drain, " + count + " attachments", drain, "s");
        return new Seconds(reboot, drain);
    }

    /** From the new worker's first call to its plugin, so that the start of a JVM is not counted. */
    private static double reboot(BenchCluster bench, int count) {
        bench.machine.powerOff();
        int before = bench.disk.calls().size();
        bench.machine.powerOn();
        List<ReceivedCall> calls = Await.that("the mounts to return")
                .until(
                        () -> bench.disk.calls().stream()
                                .skip(before)
                                .filter(call -> call.host().equals(BenchCluster.NODE))
                                .toList(),
                        seen -> publishes(seen)
                                        .map(ReceivedCall::subject)
                                        .distinct()
                                        .count()
                                == count);
        Instant last = publishes(calls)
                .map(ReceivedCall::arrivedAt)
                .max(Comparator.naturalOrder())
                .orElseThrow();
        return Duration.between(calls.get(0).arrivedAt(), last).toMillis() / 1000.0;
    }

    private static Stream<ReceivedCall> publishes(List<ReceivedCall> calls) {
        return calls.stream().filter(call -> call.rpc() == Rpc.NODE_PUBLISH && call.succeeded());
    }
}
