package berth.cli.dev;

import java.io.PrintWriter;
import java.util.concurrent.TimeUnit;

/** Prints each step with the time since the last. */
final class StepPrinter {
    private final PrintWriter out;
    private long stepBegan = System.nanoTime();

    StepPrinter(PrintWriter out) {
        this.out = out;
    }

    void done(String step) {
        out.printf("%6d ms  %s%n", TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - stepBegan), step);
        out.flush();
        stepBegan = System.nanoTime();
    }
}
