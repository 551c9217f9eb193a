package berth.cli.logging;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import java.time.Instant;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One event, with the fields that say what it is about. */
record LogLine(
        Instant time,
        String level,
        String logger,
        String message,
        SortedMap<String, String> fields,
        @Nullable Throwable error) {

    static LogLine of(ILoggingEvent event, Map<String, String> identity) {
        SortedMap<String, String> fields = new TreeMap<>(identity);
        event.getMDCPropertyMap().forEach((key, value) -> {
            if (value != null) {
                fields.put(key, value);
            }
        });
        if (event.getKeyValuePairs() != null) {
            event.getKeyValuePairs().forEach(pair -> fields.put(pair.key, String.valueOf(pair.value)));
        }
        return new LogLine(
                Instant.ofEpochMilli(event.getTimeStamp()),
                event.getLevel().toString(),
                event.getLoggerName(),
                String.valueOf(event.getFormattedMessage()),
                fields,
                event.getThrowableProxy() instanceof ThrowableProxy thrown ? thrown.getThrowable() : null);
    }

    LogLine asPlain(String sentence) {
        return new LogLine(time, level, logger, sentence, fields, null);
    }
}
