package berth.localcsi;

import berth.csi.v1.ControllerGetVolumeResponse;
import berth.csi.v1.GetCapacityRequest;
import berth.csi.v1.GetCapacityResponse;
import berth.csi.v1.ListVolumesRequest;
import berth.csi.v1.ListVolumesResponse;
import berth.csi.v1.ValidateVolumeCapabilitiesRequest;
import berth.csi.v1.ValidateVolumeCapabilitiesResponse;
import berth.csi.v1.VolumeCapability;
import com.google.protobuf.Int64Value;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.nio.file.FileStore;
import java.util.List;
import java.util.Map;

/** Answers the controller's questions about volumes and space. */
record Inventory(Store store, Abilities abilities) {
    ListVolumesResponse list(ListVolumesRequest request) throws IOException {
        Shelf.Page<VolumeRecord> page =
                store.volumes().page(request.getStartingToken(), request.getMaxEntries(), volume -> true);
        ListVolumesResponse.Builder response = ListVolumesResponse.newBuilder().setNextToken(page.nextToken());
        for (Entry<VolumeRecord> volume : page.entries()) {
            response.addEntriesBuilder()
                    .setVolume(volume.record().toCsi())
                    .getStatusBuilder()
                    .addAllPublishedNodeIds(volume.record().nodes().keySet())
                    .setVolumeCondition(Condition.of(volume));
        }
        return response.build();
    }

    ControllerGetVolumeResponse get(String id) throws IOException {
        Entry<VolumeRecord> volume = store.volumes().get(Fields.required(id, "volume_id"));
        return ControllerGetVolumeResponse.newBuilder()
                .setVolume(volume.record().toCsi())
                .setStatus(ControllerGetVolumeResponse.VolumeStatus.newBuilder()
                        .addAllPublishedNodeIds(volume.record().nodes().keySet())
                        .setVolumeCondition(Condition.of(volume)))
                .build();
    }

    ValidateVolumeCapabilitiesResponse validate(ValidateVolumeCapabilitiesRequest request) throws IOException {
        String id = Fields.required(request.getVolumeId(), "volume_id");
        List<VolumeCapability> capabilities = Provisioner.required(request.getVolumeCapabilitiesList());
        Backing backing = store.volumes().get(id).record().content().backing();
        ValidateVolumeCapabilitiesResponse.Builder response = ValidateVolumeCapabilitiesResponse.newBuilder();
        try {
            Parameters parameters = Parameters.of(request.getParametersMap(), request.getModifiableParametersMap());
            if (parameters.backing().orElse(backing) != backing) {
                return response.setMessage(id + " has backing=" + backing.label() + ".")
                        .build();
            }
            Access.of(capabilities).forEach(access -> abilities.require(backing, access));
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
        Backing backing =
                Parameters.of(request.getParametersMap(), Map.of()).backing().orElse(Backing.DIRECTORY);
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
            accesses.forEach(access -> abilities.require(backing, access));
            return backing == Backing.DIRECTORY || abilities.servesImages();
        } catch (StatusRuntimeException refusal) {
            return false;
        }
    }
}
