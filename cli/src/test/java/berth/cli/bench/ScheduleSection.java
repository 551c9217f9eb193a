package berth.cli.bench;

import berth.testkit.rpc.Fault;
import berth.testkit.rpc.FaultEffect;
import berth.testkit.rpc.Rpc;
import berth.testkit.stack.Await;
import berth.testkit.stack.TestVolume;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;

/** How a schedule's run over many volumes slows the attach of an unrelated one. */
final class ScheduleSection implements Section {
    @Override
    public void run(BenchCluster bench, Figures figures) {
        List<TestVolume> volumes = bench.volumes(bench.scaled(1000));
        bench.forEach(
                "labelling",
                volumes,
                volume -> volume.api()
                        .put(volume.route(), "{'plugin':'disk','labels':{'tier':'db'}}")
                        .expect(200));
        Await.letPass(BenchCluster.TASK_TIMEOUTS);
        double alone = bench.cycle(bench.probe, bench.scaled(100)).attach().median();

        Fault taken = bench.disk.on(Rpc.CREATE_SNAPSHOT).inject(FaultEffect.none());
        ZonedDateTime due = ZonedDateTime.now(ZoneOffset.UTC).plusSeconds(65);
        bench.api
                .put(
                        "/schedules/bench",
                        "{'selector':{'tier':'db'},'cron':'%d %d * * *','keep':1}"
                                .formatted(due.getMinute(), due.getHour()))
                .expect(200);
        taken.awaitHits(1);
        BenchCluster.Cycles beside = new BenchCluster.Cycles(new Timings(), new Timings());
        double millis = Timings.time(() -> Await.that("every snapshot")
                .atMost(Duration.ofMinutes(30))
                .until(() -> {
                    beside.add(bench.probe);
                    return taken.hits() >= volumes.size();
                }));
        taken.lift();
        bench.api.delete("/schedules/bench").expect(200);

        figures.add("a run over " + volumes.size() + " volumes", millis / 1000, "s");
        figures.add("attach alone, median", alone, "ms");
        figures.add("attach beside the run, median", beside.attach().median(), "ms");
    }
}
