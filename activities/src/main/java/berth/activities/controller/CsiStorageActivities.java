package berth.activities.controller;

import berth.activities.call.ActivityHeartbeat;
import berth.activities.call.CsiCaller;
import berth.activities.call.CsiMessages;
import berth.activities.secret.ResolvedSecrets;
import berth.csi.v1.ControllerGrpc;
import berth.csi.v1.GetCapacityRequest;
import berth.csi.v1.GetCapacityResponse;
import berth.csi.v1.ListVolumesResponse;
import berth.model.csi.CsiRpc;
import berth.model.id.CsiNodeId;
import berth.model.id.ExternalVolumeId;
import berth.model.report.ForeignVolume;
import berth.model.report.StorageCapacity;
import berth.temporal.EntityClient;
import berth.workflows.activity.PluginRef;
import berth.workflows.activity.StorageActivities;
import berth.workflows.entity.Phase;
import berth.workflows.protocol.Attributes;
import berth.workflows.volume.VolumeWorkflow;
import berth.workflows.volume.state.VolumeState;
import berth.workflows.volume.state.VolumeUsage;
import io.grpc.Channel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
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
                        .filter(id -> !id.isBlank())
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
        return entries.values().stream()
                .map(ListVolumesResponse.Entry::getVolume)
                .filter(volume -> volume.getVolumeId().compareTo(after) > 0)
                .limit(question.limit())
                .map(volume -> new ForeignVolume(
                        new ExternalVolumeId(volume.getVolumeId()),
                        volume.getCapacityBytes(),
                        volume.getVolumeContextMap()))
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
