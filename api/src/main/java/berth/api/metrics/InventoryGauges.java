package berth.api.metrics;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.MultiGauge.Row;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The gauges that tell what the clusters hold. */
final class InventoryGauges {
    private final Map<MultiGauge, Function<ClusterInventory, Stream<Row<?>>>> gauges = new LinkedHashMap<>();
    private final MeterRegistry registry;

    InventoryGauges(MeterRegistry registry) {
        this.registry = registry;
        add("berth.attachments", "Attachments by state", ClusterInventory::attachmentsByState);
        add(
                "berth.attachment.oldest.unfinished.seconds",
                "Age of the oldest attach or detach, but for those queued behind a holder",
                ClusterInventory::oldestUnfinishedSeconds);
        add(
                "berth.attachments.abnormal",
                "Attachments whose mount has an abnormal condition",
                ClusterInventory::abnormalAttachments);
        add("berth.cluster.frozen", "Whether a cluster is frozen", ClusterInventory::freeze);
        add(
                "berth.scheduled.snapshot.age.seconds",
                "Age of a scheduled volume's newest ready snapshot, or with none, the time since it was selected",
                ClusterInventory::scheduledSnapshotAges);
        add(
                "berth.schedule.late",
                "Whether a volume has missed a run of the schedule",
                ClusterInventory::lateSchedules);
        add("berth.nodes", "Nodes by state", ClusterInventory::nodesByState);
        add(
                "berth.plugin.controller.healthy",
                "Whether a plugin's controller answers",
                ClusterInventory::controllerHealth);
        add("berth.plugin.nodes", "A plugin's nodes by its health there", ClusterInventory::pluginNodesByHealth);
    }

    /** Replaces all rows: those of a cluster or plugin that is gone are dropped. */
    void show(List<ClusterInventory> clusters) {
        gauges.forEach(
                (gauge, rows) -> gauge.register(clusters.stream().flatMap(rows).toList(), true));
    }

    private void add(String name, String description, Function<ClusterInventory, Stream<Row<?>>> rows) {
        gauges.put(MultiGauge.builder(name).description(description).register(registry), rows);
    }
}
