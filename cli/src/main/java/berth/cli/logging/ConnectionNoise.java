package berth.cli.logging;

import io.grpc.Status;
import io.temporal.failure.ApplicationFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.RejectedExecutionException;
import java.util.regex.Pattern;

/**
 * While Temporal is away, each of the SDK's pollers logs a stack trace at each attempt. This turns them into one
 * sentence a minute. Calls come under the appender's lock.
 */
final class ConnectionNoise {
    private static final Duration REPEAT_AFTER = Duration.ofMinutes(1);

    /** A poller may queue its next poll just as its worker stops. No work is lost. */
    private static final Pattern POLL_AFTER_SHUTDOWN = Pattern.compile("PollLoopTask.*\\[(Shutting down|Terminated)");

    private final Map<Status.Code, Instant> lastTold = new EnumMap<>(Status.Code.class);

    Optional<LogLine> reduce(LogLine line) {
        Throwable error = line.error();
        if (error == null
                || !(line.logger().startsWith("io.temporal") || line.logger().startsWith("io.grpc"))) {
            return Optional.of(line);
        }
        if (error instanceof ApplicationFailure) {
            // A refusal that berth raised on purpose, and has already logged or answered in its own words.
            return Optional.empty();
        }
        if (error instanceof RejectedExecutionException
                && POLL_AFTER_SHUTDOWN.matcher(error.toString()).find()) {
            return Optional.empty();
        }
        Status status = Status.fromThrowable(error);
        if (status.getCode() == Status.Code.UNKNOWN) {
            return Optional.of(line);
        }
        if (line.time()
                .isBefore(lastTold.getOrDefault(status.getCode(), Instant.EPOCH).plus(REPEAT_AFTER))) {
            return Optional.empty();
        }
        lastTold.put(status.getCode(), line.time());
        return Optional.of(line.asPlain(sentence(status, line.message())));
    }

    private static String sentence(Status status, String message) {
        Throwable cause = status.getCause();
        String detail = status.getCode() + ": " + (cause == null ? status.getDescription() : cause.getMessage());
        return switch (status.getCode()) {
            case UNAVAILABLE, DEADLINE_EXCEEDED ->
                "Temporal does not answer (" + detail + "). Work resumes when it is back.";
            case UNAUTHENTICATED, PERMISSION_DENIED ->
                "Temporal refuses this process (" + detail + "). Check its API key and client certificate.";
            default -> message + " (" + detail + ")";
        };
    }
}
