package berth.localcsi.controller;

import berth.csi.v1.ControllerGetVolumeResponse;
import berth.csi.v1.GetCapacityRequest;
import berth.csi.v1.GetCapacityResponse;
import berth.csi.v1.ListVolumesRequest;
import berth.csi.v1.ListVolumesResponse;
import berth.csi.v1.ValidateVolumeCapabilitiesRequest;
import berth.csi.v1.ValidateVolumeCapabilitiesResponse;
import berth.csi.v1.VolumeCapability;
import berth.localcsi.mount.HostSupport;
import berth.localcsi.request.Access;
import berth.localcsi.request.Backing;
import berth.localcsi.request.RequestFields;
import berth.localcsi.request.VolumeParameters;
import berth.localcsi.store.DataCondition;
import berth.localcsi.store.RecordStore;
import berth.localcsi.store.Store;
import berth.localcsi.store.StoreEntry;
import berth.localcsi.store.VolumeRecord;
import com.google.protobuf.Int64Value;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.nio.file.FileStore;
import java.util.List;
import java.util.Map;

/** Answers the controller's questions about volumes and space. */
record ControllerQueries(Store store, HostSupport support) {
    ListVolumesResponse list(ListVolumesRequest request) throws IOException {
        RecordStore.Page<VolumeRecord> page =
                store.volumes().page(request.getStartingToken(), request.getMaxEntries(), volume -> true);
        ListVolumesResponse.Builder response = ListVolumesResponse.newBuilder().setNextToken(page.nextToken());
        for (StoreEntry<VolumeRecord> volume : page.entries()) {
            response.addEntriesBuilder()
                    .setVolume(volume.record().toCsi())
                    .getStatusBuilder()
                    .addAllPublishedNodeIds(volume.record().nodes().keySet())
                    .setVolumeCondition(DataCondition.of(volume));
        }
        return response.build();
    }

    ControllerGetVolumeResponse get(String id) throws IOException {
        StoreEntry<VolumeRecord> volume = store.volumes().get(RequestFields.required(id, "volume_id"));
        return ControllerGetVolumeResponse.newBuilder()
                .setVolume(volume.record().toCsi())
                .setStatus(ControllerGetVolumeResponse.VolumeStatus.newBuilder()
                        .addAllPublishedNodeIds(volume.record().nodes().keySet())
                        .setVolumeCondition(DataCondition.of(volume)))
                .build();
    }

    ValidateVolumeCapabilitiesResponse validate(ValidateVolumeCapabilitiesRequest request) throws IOException {
        String id = RequestFields.required(request.getVolumeId(), "volume_id");
        List<VolumeCapability> capabilities = Provisioner.required(request.getVolumeCapabilitiesList());
        Backing backing = store.volumes().get(id).record().content().backing();
        ValidateVolumeCapabilitiesResponse.Builder response = ValidateVolumeCapabilitiesResponse.newBuilder();
        try {
            VolumeParameters parameters =
                    VolumeParameters.of(request.getParametersMap(), request.getModifiableParametersMap());
            if (parameters.backing().orElse(backing) != backing) {
                return response.setMessage(id + " has backing=" + backing.label() + ".")
                        .build();
            }
            Access.of(capabilities).forEach(access -> support.require(backing, access));
        } catch (StatusRuntimeException refusal) {
            return response.setMessage(String.valueOf(refusal.getStatus().getDescription()))
                    .build();
        }
        response.getConfirmedBuilder()
                .addAllVolumeCapabilities(capabilities)
                .putAllVolumeContext(request.getVolumeContextMap())
                .putAllParameters(request.getParametersMap())
                .putAllModifiableParameters(request.getModifiableParametersMap());
        return response.build();
    }

    /** Nothing is reserved for a volume, so what is available is what the disk has free. */
    GetCapacityResponse capacity(GetCapacityRequest request) throws IOException {
        Backing backing = VolumeParameters.of(request.getParametersMap(), Map.of())
                .backing()
                .orElse(Backing.DIRECTORY);
        List<Access> accesses = Access.of(request.getVolumeCapabilitiesList());
        GetCapacityResponse.Builder response = GetCapacityResponse.newBuilder();
        if (!serves(backing, accesses)) {
            return response.build();
        }
        FileStore disk = store.root().disk();
        if (backing == Backing.IMAGE) {
            response.setMinimumVolumeSize(Int64Value.of(Provisioner.smallestImage(accesses)))
                    .setMaximumVolumeSize(Int64Value.of(disk.getTotalSpace()));
        }
        return response.setAvailableCapacity(disk.getUsableSpace()).build();
    }

    private boolean serves(Backing backing, List<Access> accesses) {
        try {
            accesses.forEach(access -> support.require(backing, access));
            return backing == Backing.DIRECTORY || support.servesImages();
        } catch (StatusRuntimeException refusal) {
            return false;
        }
    }
}
