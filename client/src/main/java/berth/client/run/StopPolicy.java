package berth.client.run;

import berth.model.text.Durations;
import berth.model.text.InvalidInputException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How the command is stopped.
 *
 * @param signal its name, without SIG
 * @param timeout from the signal to SIGKILL
 * @param boundsSigterm whether the timeout also holds after a SIGTERM to {@code berth run}
 */
record StopPolicy(String signal, Duration timeout, boolean boundsSigterm) {
    static final String TERM = "TERM";

    private static final List<String> SIGNALS =
            List.of(TERM, "INT", "QUIT", "HUP", "USR1", "USR2", "WINCH", "ALRM", "KILL");
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration LONGEST_TIMEOUT = Duration.ofHours(1);

    static StopPolicy parse(String signal, @Nullable String timeout) {
        String name = signal.toUpperCase(Locale.ROOT).replaceFirst("^SIG", "");
        if (!SIGNALS.contains(name)) {
            throw new InvalidInputException("--stop-signal is " + InvalidInputException.quote(signal) + ". Give one of "
                    + String.join(", ", SIGNALS) + ".");
        }
        Duration time = timeout == null ? DEFAULT_TIMEOUT : Durations.parse(timeout, "--stop-timeout");
        if (time.compareTo(LONGEST_TIMEOUT) > 0) {
            throw new InvalidInputException("--stop-timeout is at most 1h.");
        }
        return new StopPolicy(name, time, timeout != null);
    }

    /** The part of the timeout that the server's own grace after a lease does not cover. */
    Duration beyondDefault() {
        return timeout.compareTo(DEFAULT_TIMEOUT) > 0 ? timeout.minus(DEFAULT_TIMEOUT) : Duration.ZERO;
    }
}
