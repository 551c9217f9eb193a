package berth.activities.controller;

import berth.activities.call.AnswerChecks;
import berth.csi.v1.ListVolumesResponse;
import berth.csi.v1.Snapshot;
import berth.model.id.CsiNodeId;
import berth.model.id.ExternalSnapshotId;
import berth.model.id.VolumeId;
import berth.model.report.ForeignVolume;
import berth.model.report.StorageInventory;
import berth.temporal.CompleteListing;
import berth.temporal.EntityClient;
import berth.temporal.StoredEntity;
import berth.temporal.TemporalCalls;
import berth.workflows.activity.PluginRef;
import berth.workflows.message.WorkflowIds;
import berth.workflows.node.NodeWorkflow;
import berth.workflows.node.rules.NodeState;
import berth.workflows.progress.Observation;
import berth.workflows.snapshot.SnapshotWorkflow;
import berth.workflows.snapshot.rules.SnapshotState;
import berth.workflows.volume.VolumeWorkflow;
import berth.workflows.volume.state.VolumeState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Compares all that one plugin's storage lists with all that berth knows of it, after a loss of records. */
final class InventoryTaker {
    /** Limits the size of the result in the history. */
    private static final int MOST_LISTED = 1000;

    private final EntityClient entities;
    private final PluginRef subject;
    private final List<String> warnings = new ArrayList<>();

    InventoryTaker(EntityClient entities, PluginRef subject) {
        this.entities = entities;
        this.subject = subject;
    }

    /** {@code notes} say what could not be listed. */
    StorageInventory take(VolumeListing listing, List<Snapshot> snapshots, List<String> notes, boolean correctSizes) {
        warnings.addAll(notes);
        listing.incompleteBecause().ifPresent(why -> warnings.add("The listing may be incomplete: " + why + "."));
        Set<String> hosts = knownHosts();
        SortedMap<String, ListVolumesResponse.Entry> unknown = new TreeMap<>(listing.entries());
        SortedSet<VolumeId> missing = new TreeSet<>();
        Set<StorageInventory.UnknownHost> elsewhere = new LinkedHashSet<>();
        forEach(VolumeWorkflow.TYPE, VolumeState.class, volume -> {
            if (!volume.plugin().equals(subject.plugin()) || volume.externalId() == null) {
                return;
            }
            unknown.remove(volume.externalId().value());
            ListVolumesResponse.Entry entry =
                    listing.entries().get(volume.externalId().value());
            if (entry == null) {
                missing.add(volume.id());
                return;
            }
            entry.getStatus().getPublishedNodeIdsList().stream()
                    .filter(host -> AnswerChecks.isUsable(host) && !hosts.contains(host))
                    .forEach(host -> elsewhere.add(new StorageInventory.UnknownHost(volume.id(), new CsiNodeId(host))));
            if (correctSizes) {
                correctSize(volume, entry.getVolume().getCapacityBytes());
            }
        });
        return new StorageInventory(
                subject.plugin(),
                unknownVolumes(unknown.values()),
                first("unknown snapshots", unknownSnapshots(snapshots)),
                first("missing volumes", List.copyOf(missing)),
                first("attachments on unknown hosts", List.copyOf(elsewhere)),
                warnings);
    }

    private List<ForeignVolume> unknownVolumes(Collection<ListVolumesResponse.Entry> entries) {
        List<berth.csi.v1.Volume> usable = entries.stream()
                .map(ListVolumesResponse.Entry::getVolume)
                .filter(each -> AnswerChecks.isUsable(each.getVolumeId()))
                .toList();
        return first("unknown volumes", VolumeListing.foreign(usable), usable.size());
    }

    private List<StorageInventory.Snapshot> unknownSnapshots(List<Snapshot> listed) {
        SortedMap<String, Snapshot> unknown = new TreeMap<>();
        listed.stream()
                .filter(each -> AnswerChecks.isUsable(each.getSnapshotId()))
                .forEach(each -> unknown.put(each.getSnapshotId(), each));
        if (!unknown.isEmpty()) {
            forEach(SnapshotWorkflow.TYPE, SnapshotState.class, snapshot -> {
                if (snapshot.request().plugin().equals(subject.plugin())) {
                    unknown.remove(String.valueOf(
                            snapshot.view(Observation.at(Instant.now())).externalId()));
                }
            });
        }
        return unknown.values().stream()
                .map(each -> new StorageInventory.Snapshot(
                        new ExternalSnapshotId(each.getSnapshotId()), each.getSourceVolumeId(), each.getSizeBytes()))
                .toList();
    }

    private void correctSize(VolumeState volume, long listedBytes) {
        // The size of a registered volume is only what its user said.
        boolean sizeIsKnown = !volume.storage().registered() && volume.storage().capacityBytes() > 0;
        if (sizeIsKnown && listedBytes > volume.storage().capacityBytes()) {
            TemporalCalls.ifRunning(
                    () -> entities.running(VolumeWorkflow.class, WorkflowIds.volume(subject.cluster(), volume.id()))
                            .foundLarger(listedBytes));
        }
    }

    private Set<String> knownHosts() {
        Set<String> hosts = new HashSet<>();
        forEach(
                NodeWorkflow.TYPE,
                NodeState.class,
                node -> node.report()
                        .flatMap(report -> node.infoFor(subject.plugin()).csiNodeId())
                        .ifPresent(id -> hosts.add(id.value())));
        return hosts;
    }

    private <T> void forEach(String type, Class<T> state, Consumer<T> visitor) {
        new CompleteListing(entities, subject.cluster(), type)
                .forEach(id ->
                        entities.living(id, state).map(StoredEntity::state).ifPresent(visitor));
    }

    private <T> List<T> first(String what, List<T> all) {
        return first(what, all, all.size());
    }

    private <T> List<T> first(String what, List<T> some, int total) {
        List<T> shown = some.stream().limit(MOST_LISTED).toList();
        if (shown.size() < total) {
            warnings.add("Only the first %d of %d %s are shown.".formatted(shown.size(), total, what));
        }
        return shown;
    }
}
