package berth.cli.bench;

import berth.testkit.stack.Await;
import berth.testkit.stack.TestVolume;

/** Whether a volume gets slower with age. It is compared with the control at the start and after each stretch. */
final class CyclesSection implements Section {
    private static final String PANEL = "Attach and detach cycles on one volume";
    private static final int STRETCHES = 5;

    @Override
    public void run(BenchCluster bench, Figures figures) {
        TestVolume volume = new TestVolume(bench.api, bench.disk, "veteran").register();
        int stretch = bench.scaled(5000 / STRETCHES);
        int compared = bench.scaled(100);
        try (ControlCluster control = new ControlCluster(bench)) {
            ControlCluster.Cycles first = compare(control, volume, compared, 0, figures);
            ControlCluster.Cycles last = first;
            for (int done = stretch; done <= stretch * STRETCHES; done += stretch) {
                bench.cycle(volume, stretch - compared);

                Await.letPass(BenchCluster.TASK_TIMEOUTS);
                last = compare(control, volume, compared, done, figures);
                bench.say("%d cycles: attach %s ms"
                        .formatted(done, Figures.number(last.attach().subject().median())));
            }
            String after = "after " + Figures.number(stretch * STRETCHES) + " cycles";
            report("attach", first.attach(), last.attach(), after, figures);
            report("detach", first.detach(), last.detach(), after, figures);
        }
    }

    private static ControlCluster.Cycles compare(
            ControlCluster control, TestVolume volume, int count, int age, Figures figures) {
        ControlCluster.Cycles cycles = control.cycle(volume, count);
        figures.plot(PANEL, "attach", age, cycles.attach());
        figures.plot(PANEL, "detach", age, cycles.detach());
        return cycles;
    }

    private static void report(
            String what, ControlCluster.Pair first, ControlCluster.Pair last, String after, Figures figures) {
        figures.add(what + ", median, at the start", first);
        figures.add(what + ", median, " + after, last);
        figures.add(
                what + ", end against start",
                last.subject().median() / first.subject().median(),
                "x");
        figures.add(what + ", the same, less the control's drift", last.ratio() / first.ratio(), "x");
    }
}
