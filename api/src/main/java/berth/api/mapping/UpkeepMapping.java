package berth.api.mapping;

import static berth.api.mapping.OptionalFields.ifPresent;
import static berth.api.mapping.OptionalFields.unlessEmpty;
import static berth.api.mapping.OptionalFields.unlessZero;
import static java.util.Objects.requireNonNullElse;

import berth.api.service.schedule.ScheduleView;
import berth.model.report.ForeignSnapshot;
import berth.model.report.UsageReading;
import berth.model.report.VolumeStats;
import berth.model.rest.cluster.ForeignSnapshotJson;
import berth.model.rest.volume.AutoGrowJson;
import berth.model.rest.volume.ScheduleBody;
import berth.model.rest.volume.ScheduleJson;
import berth.model.rest.volume.UsageJson;
import berth.model.spec.AutoGrow;
import berth.model.spec.ScheduleSpec;
import berth.model.text.Durations;
import berth.model.text.InvalidInputException;
import berth.model.text.Sizes;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Schedules, growth and usage, to and from their wire records. */
public final class UpkeepMapping {
    private static final Pattern PERCENT = Pattern.compile("([0-9]{1,4})\\s*%");
    private static final Pattern CRON =
            Pattern.compile("@(hourly|daily|weekly|monthly|yearly)|[a-z0-9*/,-]{1,200}( [a-z0-9*?/,-]{1,200}){4}");

    private UpkeepMapping() {}

    public static ScheduleSpec schedule(ScheduleBody body) {
        return new ScheduleSpec(
                RequestText.map(body.selector(), "selector"),
                ifPresent(body.every(), every -> Durations.parse(every, "every")),
                ifPresent(body.cron(), UpkeepMapping::cron),
                ifPresent(body.timeZone(), UpkeepMapping::timeZone),
                requireNonNullElse(body.keep(), 0),
                RequestText.map(body.parameters(), "parameters"));
    }

    public static ScheduleJson schedule(ScheduleView view, String traceUrl) {
        ScheduleSpec spec = view.spec();
        return new ScheduleJson(
                view.name().value(),
                spec.selector(),
                ifPresent(spec.every(), Durations::format),
                spec.cron(),
                spec.timeZone(),
                spec.keep(),
                unlessEmpty(spec.parameters()),
                view.coveredSince().size(),
                view.lastRunAt(),
                view.nextRunAt(),
                view.lastError(),
                view.late() == null ? view.unfinished() : view.late().reason(),
                traceUrl);
    }

    public static UsageJson usage(UsageReading reading) {
        VolumeStats.Usage bytes = reading.bytes();
        return new UsageJson(
                reading.volume().value(),
                (int) bytes.percentUsed(),
                bytes.total(),
                bytes.used(),
                bytes.available(),
                ifPresent(reading.inodes(), inodes -> (int) inodes.percentUsed()),
                reading.node().value(),
                reading.at());
    }

    public static ForeignSnapshotJson foreignSnapshot(ForeignSnapshot found) {
        return new ForeignSnapshotJson(
                found.externalId().value(),
                found.sourceVolume(),
                unlessZero(found.sizeBytes()),
                found.createdAt(),
                found.ready());
    }

    static AutoGrow autoGrow(AutoGrowJson json) {
        if (json.equals(new AutoGrowJson(null, null, null))) {
            return AutoGrow.OFF;
        }
        if (json.max() == null || json.max() == 0) {
            throw new InvalidInputException(
                    "autoGrow.max is missing. Give the size at which the volume stops growing, like \"1TiB\".");
        }
        String by = requireNonNullElse(json.by(), AutoGrowJson.USUAL_STEP);
        long byBytes = by.contains("%") ? 0 : Sizes.parse(by, "autoGrow.by");
        if (!by.contains("%") && byBytes < 1 << 20) {
            throw new InvalidInputException(
                    "autoGrow.by is less than 1MiB. Give a share, like \"25%\", or a size, like \"10GiB\".");
        }
        return new AutoGrow(
                percent(requireNonNullElse(json.whenUsed(), AutoGrowJson.USUAL_THRESHOLD), "autoGrow.whenUsed", 99),
                byBytes == 0 ? percent(by, "autoGrow.by", 1000) : 0,
                byBytes,
                json.max());
    }

    static @Nullable AutoGrowJson autoGrow(@Nullable AutoGrow policy) {
        if (policy == null || policy.equals(AutoGrow.OFF)) {
            return null;
        }
        String rounded = Sizes.format(policy.byBytes());
        String size = Sizes.parse(rounded, "by") == policy.byBytes() ? rounded : Long.toString(policy.byBytes());
        return new AutoGrowJson(
                policy.whenUsed() + "%", policy.byPercent() == 0 ? size : policy.byPercent() + "%", policy.max());
    }

    private static int percent(String text, String field, int most) {
        Matcher percent = PERCENT.matcher(text.strip());
        int value = percent.matches() ? Integer.parseInt(percent.group(1)) : 0;
        if (value < 1 || value > most) {
            throw new InvalidInputException(field + " " + InvalidInputException.quote(text)
                    + " is not a percentage from 1% to " + most + "%. Write it like \"80%\".");
        }
        return value;
    }

    /** Temporal checks the numbers. It would also take seconds, years and zones here, which cron does not. */
    private static String cron(String text) {
        String cron = text.strip().replaceAll("\\s+", " ").toLowerCase(Locale.ROOT);
        if (!CRON.matcher(cron).matches()) {
            throw new InvalidInputException(
                    "cron " + InvalidInputException.quote(text)
                            + " does not have five fields. Write minute, hour, day of month, month and day of week, like \"30 2 * * *\".");
        }
        List<String> fields = List.of(cron.split(" ", -1));
        if (fields.size() > 1
                && !fields.get(2).matches("[*?].*")
                && !fields.get(4).matches("[*?].*")) {
            throw new InvalidInputException(
                    "cron names both a day of the month and a day of the week, which cron and Temporal read differently. Make two schedules.");
        }
        return cron;
    }

    private static String timeZone(String text) {
        return ZoneId.getAvailableZoneIds().stream()
                .filter(text.strip()::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> new InvalidInputException(
                        "timeZone " + InvalidInputException.quote(text) + " is unknown. Write it like Europe/Berlin."));
    }
}
