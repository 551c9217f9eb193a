package berth.cli.bench;

import berth.testkit.stack.Volume;
import java.util.ArrayList;
import java.util.List;

/** Whether a volume gets slower with age. It is measured in ten equal stretches. */
final class CyclesSection implements Section {
    private static final String PANEL = "Attach and detach cycles on one volume";
    private static final int STRETCHES = 10;

    @Override
    public void run(Rig rig, Figures figures) {
        Volume volume = new Volume(rig.api, rig.disk, "veteran").register();
        int each = rig.scaled(5000 / STRETCHES);
        List<Rig.Cycles> stretches = new ArrayList<>();
        for (int done = each; done <= each * STRETCHES; done += each) {
            Rig.Cycles stretch = rig.cycle(volume, each);
            stretches.add(stretch);
            figures.plot(PANEL, "attach", done, stretch.attach().median());
            figures.plot(PANEL, "detach", done, stretch.detach().median());
            rig.say("%d cycles: attach %s ms"
                    .formatted(done, Figures.number(stretch.attach().median())));
        }
        Rig.Cycles first = stretches.get(0);
        Rig.Cycles last = stretches.get(STRETCHES - 1);
        String ofAll = " %d of %d cycles".formatted(each, each * STRETCHES);
        figures.add("attach, median, first" + ofAll, first.attach().median(), "ms");
        figures.add("attach, median, last" + ofAll, last.attach().median(), "ms");
        figures.add(
                "attach, last against first",
                last.attach().median() / first.attach().median(),
                "x",
                1.2);
        figures.add(
                "detach, last against first",
                last.detach().median() / first.detach().median(),
                "x",
                1.2);
    }
}
