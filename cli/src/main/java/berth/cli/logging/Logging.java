package berth.cli.logging;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import java.util.Map;
import java.util.Optional;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;

/** Sends every library's log to standard error, in one format. */
public final class Logging {
    private Logging() {}

    /** {@code identity} gives the cluster and the node of lines that name none themselves. */
    public static void start(LogFormat format, LogLevel level, Map<String, String> identity) {
        configure((LoggerContext) LoggerFactory.getILoggerFactory(), format, level, identity);
        // gRPC and Jersey write to java.util.logging.
        SLF4JBridgeHandler.removeHandlersForRootLogger();
        SLF4JBridgeHandler.install();
    }

    static void configure(LoggerContext context, LogFormat format, LogLevel level, Map<String, String> identity) {
        ConnectionNoise noise = new ConnectionNoise();
        AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                LogLine line = LogLine.of(event, identity);
                (level == LogLevel.DEBUG ? Optional.of(line) : noise.reduce(line))
                        .map(format::render)
                        .ifPresent(System.err::println);
            }
        };
        appender.setContext(context);
        appender.start();

        Logger root = context.getLogger(Logger.ROOT_LOGGER_NAME);
        root.detachAndStopAllAppenders();
        root.addAppender(appender);
        // Libraries never log at debug: that is where they dump headers and payloads, with tokens in them.
        root.setLevel(
                switch (level) {
                    case DEBUG -> Level.INFO;
                    case INFO, WARN -> Level.WARN;
                    case ERROR -> Level.ERROR;
                });
        context.getLogger("berth").setLevel(Level.toLevel(level.name()));
    }
}
