package berth.cli.server;

import berth.cli.config.Parsers;
import berth.cli.logging.LogFormat;
import berth.cli.logging.LogLevel;
import berth.cli.logging.Logging;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of every long-running command. */
public final class ProcessOptions {
    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "YAML whose keys are these flags. A flag wins over its BERTH_* variable, and that over"
                    + " the file.")
    @SuppressWarnings("UnusedVariable") // Configuration reads it, before the command line is parsed.
    private @Nullable Path config;

    @Option(
            names = "--log-format",
            paramLabel = "FORMAT",
            converter = Parsers.Format.class,
            description = "text (the default) or json. Logs go to standard error.")
    private LogFormat format = LogFormat.TEXT;

    @Option(
            names = "--log-level",
            paramLabel = "LEVEL",
            converter = Parsers.Level.class,
            description = "debug, info, warn or error.")
    private @Nullable LogLevel level;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    @SuppressWarnings("UnusedVariable")
    private boolean help;

    public void startLogging(LogLevel usual, Map<String, String> identity) {
        Logging.start(format, Objects.requireNonNullElse(level, usual), identity);
    }
}
