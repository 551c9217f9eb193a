package berth.worker;

import berth.model.id.VolumeId;
import berth.model.report.UsageReading;
import berth.model.report.VolumeStats;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The metrics of a node's mounted volumes. A volume with no recent reading has no series for bytes or inodes. */
final class UsageGauges {
    private final Map<MultiGauge, Function<UsageReading, Optional<Long>>> figures = new LinkedHashMap<>();
    private final MultiGauge condition;
    private final Tags tags;
    private List<?> shown = List.of();

    UsageGauges(MeterRegistry registry, Tags tags) {
        this.tags = tags;
        BiFunction<String, String, MultiGauge> gauge = (name, description) -> MultiGauge.builder("berth.volume." + name)
                .description(description)
                .register(registry);
        figures.put(
                gauge.apply("capacity.bytes", "The size of a mounted volume's file system"),
                each -> Optional.of(each.bytes().total()));
        figures.put(
                gauge.apply("used.bytes", "What is used of it"),
                each -> Optional.of(each.bytes().used()));
        figures.put(
                gauge.apply("available.bytes", "What a workload can still write to it"),
                each -> Optional.of(each.bytes().available()));
        figures.put(
                gauge.apply("inodes", "Its inodes"),
                each -> Optional.ofNullable(each.inodes()).map(VolumeStats.Usage::total));
        figures.put(
                gauge.apply("inodes.used", "Those in use"),
                each -> Optional.ofNullable(each.inodes()).map(VolumeStats.Usage::used));
        condition = gauge.apply("abnormal", "Whether a mount of the volume has an abnormal condition");
    }

    void show(List<UsageReading> readings, Map<VolumeId, Boolean> abnormal) {
        if (shown.equals(List.of(readings, abnormal))) {
            return;
        }
        shown = List.of(readings, abnormal);
        figures.forEach((gauge, figure) -> gauge.register(
                readings.stream()
                        .flatMap(each -> figure.apply(each).map(value -> row(each.volume(), value)).stream())
                        .collect(Collectors.<MultiGauge.Row<?>>toList()),
                true));
        condition.register(
                abnormal.entrySet().stream()
                        .map(each -> row(each.getKey(), each.getValue() ? 1 : 0))
                        .collect(Collectors.<MultiGauge.Row<?>>toList()),
                true);
    }

    private MultiGauge.Row<?> row(VolumeId volume, long value) {
        return MultiGauge.Row.of(tags.and("volume", volume.value()), value);
    }
}
