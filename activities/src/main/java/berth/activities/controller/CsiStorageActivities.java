package berth.activities.controller;

import berth.activities.call.ActivityHeartbeat;
import berth.activities.call.AnswerChecks;
import berth.activities.call.CsiCaller;
import berth.activities.call.CsiMessages;
import berth.activities.secret.ResolvedSecrets;
import berth.csi.v1.ControllerGrpc;
import berth.csi.v1.GetCapacityRequest;
import berth.csi.v1.GetCapacityResponse;
import berth.csi.v1.ListSnapshotsRequest;
import berth.csi.v1.ListVolumesResponse;
import berth.csi.v1.Snapshot;
import berth.model.csi.CsiRpc;
import berth.model.csi.Feature;
import berth.model.id.CsiNodeId;
import berth.model.problem.ProblemCode;
import berth.model.report.ForeignSnapshot;
import berth.model.report.ForeignVolume;
import berth.model.report.StorageCapacity;
import berth.model.report.StorageInventory;
import berth.temporal.EntityClient;
import berth.temporal.VolumeAdoption;
import berth.workflows.activity.PluginRef;
import berth.workflows.activity.StorageActivities;
import berth.workflows.entity.Phase;
import berth.workflows.info.ControllerInfo;
import berth.workflows.protocol.Attributes;
import berth.workflows.protocol.RefusalFailures;
import berth.workflows.snapshot.SnapshotWorkflow;
import berth.workflows.snapshot.rules.SnapshotState;
import berth.workflows.volume.VolumeWorkflow;
import berth.workflows.volume.state.VolumeState;
import berth.workflows.volume.state.VolumeUsage;
import io.grpc.Channel;
import io.grpc.StatusRuntimeException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Queries a controller's storage as a whole. A listing is too large for a history, so only differences are returned. */
public final class CsiStorageActivities implements StorageActivities {
    /** Limits the size of the result in the history. Later audits check the rest. */
    private static final int MOST_SUSPECTS = 1000;

    private final CsiCaller caller;
    private final EntityClient entities;

    public CsiStorageActivities(CsiCaller caller, EntityClient entities) {
        this.caller = caller;
        this.entities = entities;
    }

    @Override
    public Comparison compare(PluginRef subject) {
        VolumeListing listing = list(subject);
        List<Suspect> suspects = new ArrayList<>();
        forEachKnown(subject, volume -> {
            ListVolumesResponse.Entry entry = listing.entries().get(String.valueOf(volume.externalId()));
            if (entry != null && volume.phase() == Phase.READY) {
                Set<CsiNodeId> attachedTo = entry.getStatus().getPublishedNodeIdsList().stream()
                        .filter(AnswerChecks::isUsable)
                        .map(CsiNodeId::new)
                        .collect(Collectors.toCollection(TreeSet::new));
                if (!attachedTo.equals(new VolumeUsage(volume).publishedTo())) {
                    suspects.add(new Suspect(volume.id(), attachedTo));
                }
            }
        });
        List<String> warnings = new ArrayList<>();
        listing.incompleteBecause()
                .ifPresent(incompleteBecause -> warnings.add("The listing of plugin " + subject.plugin()
                        + " may be incomplete: " + incompleteBecause + "."));
        if (suspects.size() > MOST_SUSPECTS) {
            warnings.add("%d volumes of plugin %s differ from the storage; %d of them, drawn at random, were checked."
                    .formatted(suspects.size(), subject.plugin(), MOST_SUSPECTS));
            Collections.shuffle(suspects);
        }
        return new Comparison(
                suspects.stream()
                        .limit(MOST_SUSPECTS)
                        .sorted(Comparator.comparing(Suspect::volume))
                        .toList(),
                warnings);
    }

    @Override
    public List<ForeignVolume> foreign(StorageActivities.ForeignQuestion question) {
        SortedMap<String, ListVolumesResponse.Entry> entries =
                list(question.subject()).entries();
        forEachKnown(question.subject(), volume -> entries.remove(String.valueOf(volume.externalId())));
        String after = Objects.requireNonNullElse(question.after(), "");
        List<berth.csi.v1.Volume> page = entries.values().stream()
                .map(ListVolumesResponse.Entry::getVolume)
                .filter(volume ->
                        volume.getVolumeId().compareTo(after) > 0 && AnswerChecks.isUsable(volume.getVolumeId()))
                .limit(question.limit())
                .toList();
        List<ForeignVolume> fitting = VolumeListing.foreign(page);
        if (fitting.size() < page.size()) {
            throw RefusalFailures.toFailure(ProblemCode.MALFORMED.refusal(
                    "These volumes' contexts are too large for one page. Give a limit of at most %d.",
                    fitting.size() - 1));
        }
        return fitting;
    }

    @Override
    public List<ForeignSnapshot> snapshots(StorageActivities.SnapshotQuestion question) {
        PluginRef subject = question.subject();
        String only = Objects.toString(question.only(), "");
        ResolvedSecrets secrets = caller.secretsOf(question.credentials().forCall(CsiRpc.CREATE_SNAPSHOT));
        NavigableMap<String, Snapshot> listed = new TreeMap<>();
        caller.query(CsiRpc.LIST_SNAPSHOTS, () -> secrets, channel -> {
            ListSnapshotsRequest first = ListSnapshotsRequest.newBuilder()
                    .setSnapshotId(only)
                    .putAllSecrets(secrets.secrets())
                    .build();
            if (!SnapshotListing.read(
                    first,
                    request -> controller(channel, subject).listSnapshots(request),
                    each -> listed.put(each.getSnapshotId(), each))) {
                throw AnswerChecks.fellShort("its pages of snapshots do not end");
            }
            return true;
        });
        if (only.isEmpty()) {
            ActivityHeartbeat.during(() -> {
                entities.scan(
                        Attributes.living(SnapshotWorkflow.TYPE, subject.cluster()) + " AND "
                                + Attributes.is(Attributes.PLUGIN, subject.plugin()),
                        SnapshotState.class,
                        known -> listed.remove(
                                String.valueOf(known.state().view(known.seen()).externalId())));
                return true;
            });
        }
        return listed.tailMap(Objects.requireNonNullElse(question.after(), ""), false).values().stream()
                .filter(each -> only.isEmpty()
                        ? AnswerChecks.isUsable(each.getSnapshotId())
                        : only.equals(each.getSnapshotId()))
                .limit(question.limit())
                .map(SnapshotListing::foreign)
                .toList();
    }

    @Override
    public StorageCapacity capacity(StorageActivities.CapacityQuestion question) {
        GetCapacityRequest.Builder request = GetCapacityRequest.newBuilder().putAllParameters(question.parameters());
        if (!question.topology().values().isEmpty()) {
            request.setAccessibleTopology(CsiMessages.topology(question.topology()));
        }
        GetCapacityResponse answer = caller.query(
                CsiRpc.GET_CAPACITY,
                () -> ResolvedSecrets.NONE,
                channel -> controller(channel, question.subject()).getCapacity(request.build()));
        return new StorageCapacity(
                answer.getAvailableCapacity(),
                answer.hasMaximumVolumeSize() ? answer.getMaximumVolumeSize().getValue() : null,
                answer.hasMinimumVolumeSize() ? answer.getMinimumVolumeSize().getValue() : null);
    }

    @Override
    public StorageInventory inventory(PluginRef subject, boolean correctSizes) {
        ControllerInfo controller = new VolumeAdoption(entities, subject.cluster())
                .context(subject.plugin())
                .controller();
        List<String> notes = new ArrayList<>();
        if (controller.has(Feature.PUBLISH_UNPUBLISH_VOLUME) && !controller.has(Feature.LIST_VOLUMES_PUBLISHED_NODES)) {
            notes.add("It lacks LIST_VOLUMES_PUBLISHED_NODES, so a host that berth does not know may have a volume.");
        }
        if (controller.has(Feature.CREATE_DELETE_SNAPSHOT) && !controller.has(Feature.LIST_SNAPSHOTS)) {
            notes.add("It lacks LIST_SNAPSHOTS, so its snapshots were not compared.");
        }
        List<Snapshot> snapshots = controller.has(Feature.LIST_SNAPSHOTS) ? listSnapshots(subject, notes) : List.of();
        VolumeListing volumes = list(subject);
        return ActivityHeartbeat.during(
                () -> new InventoryTaker(entities, subject).take(volumes, snapshots, notes, correctSizes));
    }

    /** A driver that wants secrets for this is no reason to fail the rest. */
    private List<Snapshot> listSnapshots(PluginRef subject, List<String> notes) {
        return caller.query(CsiRpc.LIST_SNAPSHOTS, () -> ResolvedSecrets.NONE, channel -> {
            List<Snapshot> found = new ArrayList<>();
            try {
                if (!SnapshotListing.read(
                        ListSnapshotsRequest.getDefaultInstance(),
                        request -> controller(channel, subject).listSnapshots(request),
                        found::add)) {
                    notes.add("The listing of snapshots may be incomplete: its pages do not end.");
                }
            } catch (StatusRuntimeException e) {
                notes.add("Its snapshots were not all compared: ListSnapshots answered "
                        + e.getStatus().getCode() + ".");
            }
            return found;
        });
    }

    private VolumeListing list(PluginRef subject) {
        return caller.query(
                CsiRpc.LIST_VOLUMES,
                () -> ResolvedSecrets.NONE,
                channel -> VolumeListing.read(
                        request -> controller(channel, subject).listVolumes(request)));
    }

    private void forEachKnown(PluginRef subject, Consumer<VolumeState> visitor) {
        String query = Attributes.living(VolumeWorkflow.TYPE, subject.cluster()) + " AND "
                + Attributes.is(Attributes.PLUGIN, subject.plugin());
        ActivityHeartbeat.during(() -> {
            entities.scan(query, VolumeState.class, volume -> visitor.accept(volume.state()));
            return true;
        });
    }

    private static ControllerGrpc.ControllerBlockingStub controller(Channel channel, PluginRef subject) {
        return ControllerGrpc.newBlockingStub(channel).withDeadlineAfter(subject.rpcTimeout());
    }
}
