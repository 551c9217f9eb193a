package berth.cli.logging;

/** The least severe line that is written. */
public enum LogLevel {
    DEBUG,
    INFO,
    WARN,
    ERROR
}
