package berth.cli.bench;

import java.util.ArrayList;
import java.util.List;

/** Durations in milliseconds, in the order in which they were taken. */
final class Timings {
    private final List<Double> millis = new ArrayList<>();

    static double time(Runnable work) {
        long began = System.nanoTime();
        work.run();
        return (System.nanoTime() - began) / 1e6;
    }

    static Timings of(int count, Runnable work) {
        Timings samples = new Timings();
        for (int i = 0; i < count; i++) {
            samples.take(work);
        }
        return samples;
    }

    void take(Runnable work) {
        millis.add(time(work));
    }

    void add(double taken) {
        millis.add(taken);
    }

    double median() {
        return percentile(50);
    }

    /** By nearest rank. */
    double percentile(int percent) {
        List<Double> sorted = millis.stream().sorted().toList();
        return sorted.get((int) Math.ceil(sorted.size() * percent / 100.0) - 1);
    }
}
