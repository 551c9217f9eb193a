package berth.client.output;

import berth.model.rest.common.ProgressJson;
import java.io.PrintWriter;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * Shows what an unfinished change is doing. Each new reason gets a line that stays. On a terminal the step is redrawn
 * in place below them; elsewhere each new step gets a line too.
 */
public final class ProgressDisplay implements AutoCloseable {
    private static final String SPINNER = "|/-\\";
    private static final String ERASE_LINE = "\r\033[K";
    // With wrapping off a long line is cut at the margin, so the terminal's width need not be known.
    private static final String WRAP_OFF = "\033[?7l";
    private static final String WRAP_ON = "\033[?7h";

    private final PrintWriter err;
    private final String subject;
    private final boolean live;
    private final long startNanos = System.nanoTime();
    private String step = "";
    private String reason = "";
    private int frames;
    /** By step. A worker that is lost takes its count with it. */
    private final Map<String, Integer> mostAttempts = new HashMap<>();

    /** {@code subject} starts each line: the name of what is changing. */
    public ProgressDisplay(PrintWriter err, String subject) {
        this(err, subject, TerminalText.isTerminal(2));
    }

    ProgressDisplay(PrintWriter err, String subject, boolean live) {
        this.err = err;
        this.subject = TerminalText.printable(subject);
        this.live = live;
    }

    /** Shows a volume, attachment, snapshot, node or owner, as the API answered it. */
    public void show(ProgressJson progress) {
        String newStep = stepOf(progress);
        String newReason = TerminalText.printable(CellFormat.text(progress.reason()));
        if (!live && !newStep.isEmpty() && !newStep.equals(step)) {
            err.println(subject + ": " + newStep);
        }
        if (!newReason.isEmpty() && !newReason.equals(reason)) {
            err.println((live ? ERASE_LINE : "") + subject + ": " + newReason);
            reason = newReason;
        }
        step = newStep;
        tick();
    }

    /** Moves the spinner and the clock. */
    public void tick() {
        if (live) {
            long seconds = (System.nanoTime() - startNanos) / 1_000_000_000;
            char spinner = SPINNER.charAt(frames++ % SPINNER.length());
            String doing = step.isEmpty() ? "waiting" : step;
            err.print(ERASE_LINE + WRAP_OFF + spinner + " " + seconds + "s " + subject + ": " + doing + WRAP_ON);
        }
        err.flush();
    }

    @Override
    public void close() {
        if (frames > 0) {
            err.print(ERASE_LINE);
        }
        err.flush();
    }

    private String stepOf(ProgressJson progress) {
        StringBuilder step = new StringBuilder(CellFormat.text(progress.state()));
        if (progress.step() != null) {
            int attempts =
                    mostAttempts.merge(progress.step(), Objects.requireNonNullElse(progress.attempts(), 0), Math::max);
            step.append(", ")
                    .append(CellFormat.step(progress.step()))
                    .append(attempts > 1 ? ", attempt " + attempts : "");
        }
        if (progress.waitingFor() != null) {
            step.append(", waiting for ").append(progress.waitingFor());
        }
        return TerminalText.printable(step.toString());
    }
}
