package berth.cli.bench;

import berth.testkit.stack.Patience;
import berth.testkit.stack.Volume;

/** Whether a volume gets slower with age. It is compared with the control at the start and after each stretch. */
final class CyclesSection implements Section {
    private static final String PANEL = "Attach and detach cycles on one volume";
    private static final int STRETCHES = 5;

    @Override
    public void run(Rig rig, Figures figures) {
        Volume volume = new Volume(rig.api, rig.disk, "veteran").register();
        int stretch = rig.scaled(5000 / STRETCHES);
        int compared = rig.scaled(100);
        try (Control control = new Control(rig)) {
            Control.Cycles first = compare(control, volume, compared, 0, figures);
            Control.Cycles last = first;
            for (int done = stretch; done <= stretch * STRETCHES; done += stretch) {
                rig.cycle(volume, stretch - compared);

                Patience.letPass(Rig.TASK_TIMEOUTS);
                last = compare(control, volume, compared, done, figures);
                rig.say("%d cycles: attach %s ms"
                        .formatted(done, Figures.number(last.attach().subject().median())));
            }
            String after = "after " + Figures.number(stretch * STRETCHES) + " cycles";
            report("attach", first.attach(), last.attach(), after, figures);
            report("detach", first.detach(), last.detach(), after, figures);
        }
    }

    private static Control.Cycles compare(Control control, Volume volume, int count, int age, Figures figures) {
        Control.Cycles cycles = control.cycle(volume, count);
        figures.plot(PANEL, "attach", age, cycles.attach());
        figures.plot(PANEL, "detach", age, cycles.detach());
        return cycles;
    }

    private static void report(String what, Control.Pair first, Control.Pair last, String after, Figures figures) {
        figures.add(what + ", median, at the start", first);
        figures.add(what + ", median, " + after, last);
        figures.add(
                what + ", end against start",
                last.subject().median() / first.subject().median(),
                "x");
        figures.add(what + ", the same, less the control's drift", last.ratio() / first.ratio(), "x", 1.2);
    }
}
