package berth.cli.bench;

import berth.testkit.stack.TestVolume;
import java.util.List;

/**
 * A second installation, which stays at 100 volumes. A machine's speed can drift by half in the time that a
 * cluster takes to grow, so the two are measured in turn.
 */
final class ControlCluster implements AutoCloseable {
    /** The same operation on the cluster that is studied, and on the control. */
    record Pair(Timings subject, Timings control) {
        Pair() {
            this(new Timings(), new Timings());
        }

        double ratio() {
            return subject.median() / control.median();
        }
    }

    record Cycles(Pair attach, Pair detach) {}

    private final BenchCluster subject;
    private final BenchCluster control;

    ControlCluster(BenchCluster subject) {
        this.subject = subject;
        subject.say("starting the control");
        control = subject.twin(false);
        try {
            List<TestVolume> volumes = control.volumes(control.scaled(100));
            control.attachAll(volumes.subList(0, volumes.size() / 10));
            control.warmUp();
        } catch (AssertionError | RuntimeException e) {
            close();
            throw e;
        }
    }

    Cycles cycle(TestVolume volume, int count) {
        Cycles cycles = new Cycles(new Pair(), new Pair());
        for (int i = 0; i < count; i++) {
            new BenchCluster.Cycles(cycles.attach().subject(), cycles.detach().subject()).add(volume);
            new BenchCluster.Cycles(cycles.attach().control(), cycles.detach().control()).add(control.probe);
        }
        return cycles;
    }

    Pair list(int page, int count) {
        String route = "/volumes?limit=" + page;
        List.of(subject, control)
                .forEach(bench -> bench.api.await(
                        route, "a full page", list -> list.list("items").size() == page));
        Pair pair = new Pair();
        for (int i = 0; i < count; i++) {
            pair.subject().take(() -> subject.api.get(route).expect(200));
            pair.control().take(() -> control.api.get(route).expect(200));
        }
        return pair;
    }

    @Override
    public void close() {
        control.stack.close();
    }
}
