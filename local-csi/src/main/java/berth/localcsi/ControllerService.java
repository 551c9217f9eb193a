package berth.localcsi;

import berth.csi.v1.ControllerExpandVolumeRequest;
import berth.csi.v1.ControllerExpandVolumeResponse;
import berth.csi.v1.ControllerGetCapabilitiesRequest;
import berth.csi.v1.ControllerGetCapabilitiesResponse;
import berth.csi.v1.ControllerGetVolumeRequest;
import berth.csi.v1.ControllerGetVolumeResponse;
import berth.csi.v1.ControllerGrpc;
import berth.csi.v1.ControllerModifyVolumeRequest;
import berth.csi.v1.ControllerModifyVolumeResponse;
import berth.csi.v1.ControllerPublishVolumeRequest;
import berth.csi.v1.ControllerPublishVolumeResponse;
import berth.csi.v1.ControllerServiceCapability;
import berth.csi.v1.ControllerUnpublishVolumeRequest;
import berth.csi.v1.ControllerUnpublishVolumeResponse;
import berth.csi.v1.CreateSnapshotRequest;
import berth.csi.v1.CreateSnapshotResponse;
import berth.csi.v1.CreateVolumeRequest;
import berth.csi.v1.CreateVolumeResponse;
import berth.csi.v1.DeleteSnapshotRequest;
import berth.csi.v1.DeleteSnapshotResponse;
import berth.csi.v1.DeleteVolumeRequest;
import berth.csi.v1.DeleteVolumeResponse;
import berth.csi.v1.GetCapacityRequest;
import berth.csi.v1.GetCapacityResponse;
import berth.csi.v1.GetSnapshotRequest;
import berth.csi.v1.GetSnapshotResponse;
import berth.csi.v1.ListSnapshotsRequest;
import berth.csi.v1.ListSnapshotsResponse;
import berth.csi.v1.ListVolumesRequest;
import berth.csi.v1.ListVolumesResponse;
import berth.csi.v1.ValidateVolumeCapabilitiesRequest;
import berth.csi.v1.ValidateVolumeCapabilitiesResponse;
import io.grpc.stub.StreamObserver;
import java.util.List;

/** CSI's Controller service. */
final class ControllerService extends ControllerGrpc.ControllerImplBase {
    private static final List<ControllerServiceCapability.RPC.Type> CAPABILITIES = List.of(
            ControllerServiceCapability.RPC.Type.CREATE_DELETE_VOLUME,
            ControllerServiceCapability.RPC.Type.PUBLISH_UNPUBLISH_VOLUME,
            ControllerServiceCapability.RPC.Type.PUBLISH_READONLY,
            ControllerServiceCapability.RPC.Type.LIST_VOLUMES,
            ControllerServiceCapability.RPC.Type.LIST_VOLUMES_PUBLISHED_NODES,
            ControllerServiceCapability.RPC.Type.GET_VOLUME,
            ControllerServiceCapability.RPC.Type.VOLUME_CONDITION,
            ControllerServiceCapability.RPC.Type.GET_CAPACITY,
            ControllerServiceCapability.RPC.Type.CREATE_DELETE_SNAPSHOT,
            ControllerServiceCapability.RPC.Type.LIST_SNAPSHOTS,
            ControllerServiceCapability.RPC.Type.GET_SNAPSHOT,
            ControllerServiceCapability.RPC.Type.CLONE_VOLUME,
            ControllerServiceCapability.RPC.Type.EXPAND_VOLUME,
            ControllerServiceCapability.RPC.Type.MODIFY_VOLUME,
            ControllerServiceCapability.RPC.Type.SINGLE_NODE_MULTI_WRITER);

    private final Provisioner provisioner;
    private final Attacher attacher;
    private final Inventory inventory;
    private final Snapshots snapshots;

    ControllerService(Provisioner provisioner, Attacher attacher, Inventory inventory, Snapshots snapshots) {
        this.provisioner = provisioner;
        this.attacher = attacher;
        this.inventory = inventory;
        this.snapshots = snapshots;
    }

    @Override
    public void controllerGetCapabilities(
            ControllerGetCapabilitiesRequest request, StreamObserver<ControllerGetCapabilitiesResponse> caller) {
        ControllerGetCapabilitiesResponse.Builder response = ControllerGetCapabilitiesResponse.newBuilder();
        CAPABILITIES.forEach(
                type -> response.addCapabilitiesBuilder().getRpcBuilder().setType(type));
        Calls.answer(caller, response::build);
    }

    @Override
    public void createVolume(CreateVolumeRequest request, StreamObserver<CreateVolumeResponse> caller) {
        Calls.answer(
                caller,
                () -> CreateVolumeResponse.newBuilder()
                        .setVolume(provisioner.create(request).toCsi())
                        .build());
    }

    @Override
    public void deleteVolume(DeleteVolumeRequest request, StreamObserver<DeleteVolumeResponse> caller) {
        Calls.answer(
                caller, DeleteVolumeResponse.getDefaultInstance(), () -> provisioner.delete(request.getVolumeId()));
    }

    @Override
    public void controllerPublishVolume(
            ControllerPublishVolumeRequest request, StreamObserver<ControllerPublishVolumeResponse> caller) {
        Calls.answer(caller, ControllerPublishVolumeResponse.getDefaultInstance(), () -> attacher.publish(request));
    }

    @Override
    public void controllerUnpublishVolume(
            ControllerUnpublishVolumeRequest request, StreamObserver<ControllerUnpublishVolumeResponse> caller) {
        Calls.answer(caller, ControllerUnpublishVolumeResponse.getDefaultInstance(), () -> attacher.unpublish(request));
    }

    @Override
    public void controllerExpandVolume(
            ControllerExpandVolumeRequest request, StreamObserver<ControllerExpandVolumeResponse> caller) {
        Calls.answer(caller, () -> {
            Content grown = provisioner.expand(request);
            return ControllerExpandVolumeResponse.newBuilder()
                    .setCapacityBytes(grown.bytes())
                    .setNodeExpansionRequired(grown.backing() == Backing.IMAGE)
                    .build();
        });
    }

    @Override
    public void controllerModifyVolume(
            ControllerModifyVolumeRequest request, StreamObserver<ControllerModifyVolumeResponse> caller) {
        Calls.answer(caller, ControllerModifyVolumeResponse.getDefaultInstance(), () -> provisioner.modify(request));
    }

    @Override
    public void validateVolumeCapabilities(
            ValidateVolumeCapabilitiesRequest request, StreamObserver<ValidateVolumeCapabilitiesResponse> caller) {
        Calls.answer(caller, () -> inventory.validate(request));
    }

    @Override
    public void listVolumes(ListVolumesRequest request, StreamObserver<ListVolumesResponse> caller) {
        Calls.answer(caller, () -> inventory.list(request));
    }

    @Override
    public void controllerGetVolume(
            ControllerGetVolumeRequest request, StreamObserver<ControllerGetVolumeResponse> caller) {
        Calls.answer(caller, () -> inventory.get(request.getVolumeId()));
    }

    @Override
    public void getCapacity(GetCapacityRequest request, StreamObserver<GetCapacityResponse> caller) {
        Calls.answer(caller, () -> inventory.capacity(request));
    }

    @Override
    public void createSnapshot(CreateSnapshotRequest request, StreamObserver<CreateSnapshotResponse> caller) {
        Calls.answer(
                caller,
                () -> CreateSnapshotResponse.newBuilder()
                        .setSnapshot(snapshots.create(request))
                        .build());
    }

    @Override
    public void deleteSnapshot(DeleteSnapshotRequest request, StreamObserver<DeleteSnapshotResponse> caller) {
        Calls.answer(
                caller, DeleteSnapshotResponse.getDefaultInstance(), () -> snapshots.delete(request.getSnapshotId()));
    }

    @Override
    public void getSnapshot(GetSnapshotRequest request, StreamObserver<GetSnapshotResponse> caller) {
        Calls.answer(
                caller,
                () -> GetSnapshotResponse.newBuilder()
                        .setSnapshot(snapshots.get(request.getSnapshotId()))
                        .build());
    }

    @Override
    public void listSnapshots(ListSnapshotsRequest request, StreamObserver<ListSnapshotsResponse> caller) {
        Calls.answer(caller, () -> snapshots.list(request));
    }
}
