package berth.client.command;

import berth.client.output.TerminalText;
import berth.client.rest.ApiException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import picocli.CommandLine.Option;

/** A command that only reads, and so can be watched. */
public abstract class ReportCommand extends ClientCommand {
    private static final Duration INTERVAL = Duration.ofSeconds(2);
    private static final String CLEAR_SCREEN = "\033[H\033[2J";

    @Option(
            names = {"-w", "--watch"},
            order = 79,
            description = "Print it again whenever it changes, until Ctrl-C.")
    private boolean watches;

    /** Returns the exit code. */
    protected abstract int report();

    @Override
    protected final int run() {
        if (!watches) {
            return report();
        }
        PrintWriter out = out();
        String shown = null;
        // A reader that has gone, as head does, shows as an error.
        while (!out.checkError()) {
            String latest = captured(shown == null);
            if (!latest.equals(shown)) {
                out.print((TerminalText.isTerminal(1) ? CLEAR_SCREEN : shown == null || json ? "" : "\n") + latest);
                shown = latest;
            }
            out.flush();
            try {
                Thread.sleep(INTERVAL.toMillis());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                break;
            }
        }
        return ExitCodes.DONE;
    }

    /** Once it has worked, a failure is only what it shows for now. Notes are part of the screen, but not of JSON. */
    private String captured(boolean first) {
        PrintWriter out = out();
        PrintWriter err = err();
        StringWriter text = new StringWriter();
        spec.commandLine().setOut(new PrintWriter(text)).setErr(json ? err : new PrintWriter(text));
        try {
            report();
        } catch (ApiException e) {
            if (first && !e.isTransient()) {
                throw e;
            }
            print(e.json(), () -> say("berth: " + e.getMessage()));
        } finally {
            spec.commandLine().setOut(out).setErr(err);
        }
        return text.toString();
    }
}
