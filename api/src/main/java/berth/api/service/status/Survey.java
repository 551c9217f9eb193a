package berth.api.service.status;

import berth.api.service.schedule.ScheduleView;
import berth.model.id.ClusterId;
import berth.model.id.NodeId;
import berth.model.id.VolumeId;
import berth.model.report.UsageReading;
import berth.model.spec.PluginSettings;
import berth.workflows.node.rules.NodeView;
import berth.workflows.plugin.rules.PluginView;
import berth.workflows.progress.WaitingFor;
import berth.workflows.snapshot.rules.SnapshotView;
import berth.workflows.volume.view.AttachmentView;
import berth.workflows.volume.view.VolumeView;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.TreeMultimap;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All of a cluster that can be in trouble, as read at one time. Its size follows what is attached or unsettled, and
 * not the number of volumes.
 *
 * @param workerAlive of the cluster worker; absent if Temporal keeps no heartbeats
 * @param volumes those that use a node, or are unsettled
 * @param snapshots those that are unsettled
 */
public record Survey(
        ClusterId cluster,
        Instant at,
        long volumeCount,
        @Nullable Frozen frozen,
        @Nullable Boolean workerAlive,
        List<NodeView> nodes,
        List<Configured> plugins,
        List<ScheduleView> schedules,
        List<Busy> volumes,
        List<Unready> snapshots,
        Map<VolumeId, UsageReading> usage) {
    public record Frozen(String reason, Instant since) {}

    public record Configured(PluginView view, PluginSettings settings) {}

    /** {@code failingSince} is that of its own calls, and {@code cannotGrow} why its autoGrow has stopped. */
    public record Busy(
            VolumeView view,
            @Nullable Instant terminatedAt,
            @Nullable Instant failingSince,
            @Nullable String conflict,
            @Nullable String cannotGrow) {}

    public record Unready(SnapshotView view, @Nullable Instant terminatedAt) {}

    public Stream<AttachmentView> attachments() {
        return volumes.stream().flatMap(volume -> volume.view.attachments().stream());
    }

    /** Without the readings of volumes that have left their node since. */
    public Map<VolumeId, UsageReading> mountedUsage() {
        Map<VolumeId, UsageReading> mounted = new TreeMap<>();
        attachments()
                .filter(each -> each.state() == AttachmentView.State.ATTACHED)
                .forEach(each -> Optional.ofNullable(usage.get(each.volume()))
                        .filter(reading -> reading.node().equals(each.spec().node()))
                        .ifPresent(reading -> mounted.put(each.volume(), reading)));
        return mounted;
    }

    /** A node's own record keeps a volume for a minute after it has left. */
    public List<NodeView> nodesAsHeld() {
        SetMultimap<NodeId, VolumeId> held = TreeMultimap.create();
        attachments()
                .filter(each -> each.state() != AttachmentView.State.FAILED
                        && each.progress().waitingFor() != WaitingFor.VOLUME)
                .forEach(each -> held.put(each.spec().node(), each.volume()));
        return nodes.stream()
                .map(node -> new NodeView(
                        node.name(),
                        node.state(),
                        node.plugins(),
                        List.copyOf(held.get(node.name())),
                        node.settled(),
                        node.progress(),
                        node.warnings()))
                .toList();
    }
}
