package berth.api.metrics;

import berth.api.service.Services;
import berth.api.service.attachment.AttachmentOperations;
import berth.api.service.schedule.ScheduleView;
import berth.model.id.ClusterId;
import berth.model.text.Kebab;
import berth.temporal.Page;
import berth.workflows.node.rules.NodeView;
import berth.workflows.plugin.rules.PluginView;
import berth.workflows.progress.WaitingFor;
import berth.workflows.volume.view.AttachmentView;
import berth.workflows.volume.view.AttachmentView.State;
import io.micrometer.core.instrument.MultiGauge.Row;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one cluster holds, as rows of gauges. Every state has a row, so that an alert sees a count fall to zero. */
record ClusterInventory(
        ClusterId cluster,
        boolean frozen,
        List<AttachmentView> attachments,
        List<NodeView> nodes,
        List<PluginView> plugins,
        List<ScheduleView> schedules) {

    private static final int PAGE_SIZE = 1000;

    static ClusterInventory read(Services services, ClusterId cluster) {

        return new ClusterInventory(
                cluster,
                services.freezes().freezeOf(cluster).isPresent(),
                all(after -> services.attachments().list(cluster, AttachmentOperations.Filter.ALL, PAGE_SIZE, after)),
                all(after -> services.nodes().list(cluster, PAGE_SIZE, after)),
                all(after -> services.plugins().list(cluster, PAGE_SIZE, after)),
                services.schedules().all(cluster));
    }

    Stream<Row<?>> freeze() {
        return Stream.of(Row.of(tags(), frozen ? 1 : 0));
    }

    Stream<Row<?>> attachmentsByState() {
        return Stream.of(State.values())
                .filter(state -> state != State.DETACHED)
                .map(state -> count(attachments.stream().filter(each -> each.state() == state), state));
    }

    Stream<Row<?>> abnormalAttachments() {
        return Stream.of(Row.of(
                tags(),
                attachments.stream().filter(each -> each.condition() != null).count()));
    }

    Stream<Row<?>> nodesByState() {
        return Stream.of(NodeView.State.values())
                .filter(state -> state != NodeView.State.DELETED)
                .map(state -> count(nodes.stream().filter(each -> each.state() == state), state));
    }

    Stream<Row<?>> oldestUnfinishedSeconds() {
        return Stream.of(Row.of(tags(), oldestUnfinished(Instant.now()).toMillis() / 1000.0));
    }

    Duration oldestUnfinished(Instant now) {
        Instant oldest = attachments.stream()
                .filter(ClusterInventory::shouldFinish)
                .map(AttachmentView::since)
                .reduce(now, (one, other) -> one.isBefore(other) ? one : other);
        return Duration.between(oldest, now);
    }

    Stream<Row<?>> controllerHealth() {
        return plugins.stream()
                .flatMap(plugin -> Stream.ofNullable(plugin.controller())
                        .map(controller -> Row.of(tags(plugin), controller.healthy() ? 1 : 0)));
    }

    Stream<Row<?>> pluginNodesByHealth() {
        return plugins.stream()
                .flatMap(plugin -> Stream.of(
                        Row.of(tags(plugin).and("health", "healthy"), plugin.healthyNodes()),
                        Row.of(tags(plugin).and("health", "unhealthy"), plugin.totalNodes() - plugin.healthyNodes())));
    }

    Stream<Row<?>> scheduledSnapshotAges() {
        Instant now = Instant.now();
        return schedules.stream()
                .flatMap(schedule -> schedule.coveredSince().entrySet().stream()
                        .map(each -> Row.of(
                                tags(schedule).and("volume", each.getKey().value()),
                                Duration.between(each.getValue(), now).toSeconds())));
    }

    Stream<Row<?>> lateSchedules() {
        return schedules.stream().map(schedule -> Row.of(tags(schedule), schedule.late() == null ? 0 : 1));
    }

    /** A standby that is queued behind a holder may rightly wait for months. */
    private static boolean shouldFinish(AttachmentView attachment) {
        boolean standby = attachment.spec().queue() && attachment.progress().waitingFor() == WaitingFor.VOLUME;
        return attachment.state() == State.DETACHING || (attachment.state() == State.ATTACHING && !standby);
    }

    private Row<?> count(Stream<?> things, Enum<?> state) {
        return Row.of(tags().and("state", Kebab.of(state)), things.count());
    }

    private Tags tags() {
        return Tags.of("cluster", cluster.value());
    }

    private Tags tags(ScheduleView schedule) {
        return tags().and("schedule", schedule.name().value());
    }

    private Tags tags(PluginView plugin) {
        return tags().and("plugin", plugin.name().value());
    }

    private static <T> List<T> all(Function<@Nullable String, Page<T>> pageAfter) {
        List<T> items = new ArrayList<>();
        String after = null;
        do {
            Page<T> page = pageAfter.apply(after);
            items.addAll(page.items());
            after = page.next();
        } while (after != null);
        return items;
    }
}
