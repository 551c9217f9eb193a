package berth.cli.bench;

import berth.testkit.stack.Volume;
import java.util.List;

/**
 * A second installation, which stays young and at 100 volumes. A machine's speed can drift by half in the time that a
 * cluster takes to grow, so the two are measured in turn.
 */
final class Control implements AutoCloseable {
    /** The same operation on the cluster that is studied, and on the control. */
    record Pair(Samples subject, Samples control) {
        Pair() {
            this(new Samples(), new Samples());
        }

        double ratio() {
            return subject.median() / control.median();
        }
    }

    record Cycles(Pair attach, Pair detach) {}

    private final Rig subject;
    private final Rig twin;

    Control(Rig subject) {
        this.subject = subject;
        subject.say("starting the control");
        twin = subject.twin();
        try {
            List<Volume> volumes = twin.volumes(twin.scaled(100));
            twin.attachAll(volumes.subList(0, volumes.size() / 10));
            twin.warmUp();
        } catch (AssertionError | RuntimeException e) {
            close();
            throw e;
        }
    }

    Cycles cycle(Volume volume, int count) {
        Cycles cycles = new Cycles(new Pair(), new Pair());
        for (int i = 0; i < count; i++) {
            new Rig.Cycles(cycles.attach().subject(), cycles.detach().subject()).add(volume);
            new Rig.Cycles(cycles.attach().control(), cycles.detach().control()).add(twin.probe);
        }
        return cycles;
    }

    Pair list(int page, int count) {
        String route = "/volumes?limit=" + page;
        List.of(subject, twin)
                .forEach(rig -> rig.api.await(
                        route, "a full page", list -> list.list("items").size() == page));
        Pair pair = new Pair();
        for (int i = 0; i < count; i++) {
            pair.subject().take(() -> subject.api.get(route).expect(200));
            pair.control().take(() -> twin.api.get(route).expect(200));
        }
        return pair;
    }

    @Override
    public void close() {
        twin.stack.close();
    }
}
