package berth.localcsi.controller;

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
import berth.localcsi.mount.HostSupport;
import berth.localcsi.mount.VolumeMounter;
import berth.localcsi.request.Backing;
import berth.localcsi.request.GrpcResponses;
import berth.localcsi.store.Content;
import berth.localcsi.store.Store;
import io.grpc.stub.StreamObserver;
import java.util.List;

/** CSI's Controller service. */
public final class LocalControllerService extends ControllerGrpc.ControllerImplBase {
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
    private final ControllerPublisher publisher;
    private final ControllerQueries queries;
    private final Snapshotter snapshotter;

    public LocalControllerService(Store store, HostSupport support, VolumeMounter mounter) {
        DataCopier copier = new DataCopier(mounter, new FileSystemFreezer(store.root()));
        provisioner = new Provisioner(store, support, mounter, copier);
        publisher = new ControllerPublisher(store, support, mounter);
        queries = new ControllerQueries(store, support);
        snapshotter = new Snapshotter(store, copier);
    }

    @Override
    public void controllerGetCapabilities(
            ControllerGetCapabilitiesRequest request, StreamObserver<ControllerGetCapabilitiesResponse> caller) {
        ControllerGetCapabilitiesResponse.Builder response = ControllerGetCapabilitiesResponse.newBuilder();
        CAPABILITIES.forEach(
                type -> response.addCapabilitiesBuilder().getRpcBuilder().setType(type));
        GrpcResponses.answer(caller, response::build);
    }

    @Override
    public void createVolume(CreateVolumeRequest request, StreamObserver<CreateVolumeResponse> caller) {
        GrpcResponses.answer(
                caller,
                () -> CreateVolumeResponse.newBuilder()
                        .setVolume(provisioner.create(request).toCsi())
                        .build());
    }

    @Override
    public void deleteVolume(DeleteVolumeRequest request, StreamObserver<DeleteVolumeResponse> caller) {
        GrpcResponses.answer(
                caller, DeleteVolumeResponse.getDefaultInstance(), () -> provisioner.delete(request.getVolumeId()));
    }

    @Override
    public void controllerPublishVolume(
            ControllerPublishVolumeRequest request, StreamObserver<ControllerPublishVolumeResponse> caller) {
        GrpcResponses.answer(
                caller, ControllerPublishVolumeResponse.getDefaultInstance(), () -> publisher.publish(request));
    }

    @Override
    public void controllerUnpublishVolume(
            ControllerUnpublishVolumeRequest request, StreamObserver<ControllerUnpublishVolumeResponse> caller) {
        GrpcResponses.answer(
                caller, ControllerUnpublishVolumeResponse.getDefaultInstance(), () -> publisher.unpublish(request));
    }

    @Override
    public void controllerExpandVolume(
            ControllerExpandVolumeRequest request, StreamObserver<ControllerExpandVolumeResponse> caller) {
        GrpcResponses.answer(caller, () -> {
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
        GrpcResponses.answer(
                caller, ControllerModifyVolumeResponse.getDefaultInstance(), () -> provisioner.modify(request));
    }

    @Override
    public void validateVolumeCapabilities(
            ValidateVolumeCapabilitiesRequest request, StreamObserver<ValidateVolumeCapabilitiesResponse> caller) {
        GrpcResponses.answer(caller, () -> queries.validate(request));
    }

    @Override
    public void listVolumes(ListVolumesRequest request, StreamObserver<ListVolumesResponse> caller) {
        GrpcResponses.answer(caller, () -> queries.list(request));
    }

    @Override
    public void controllerGetVolume(
            ControllerGetVolumeRequest request, StreamObserver<ControllerGetVolumeResponse> caller) {
        GrpcResponses.answer(caller, () -> queries.get(request.getVolumeId()));
    }

    @Override
    public void getCapacity(GetCapacityRequest request, StreamObserver<GetCapacityResponse> caller) {
        GrpcResponses.answer(caller, () -> queries.capacity(request));
    }

    @Override
    public void createSnapshot(CreateSnapshotRequest request, StreamObserver<CreateSnapshotResponse> caller) {
        GrpcResponses.answer(
                caller,
                () -> CreateSnapshotResponse.newBuilder()
                        .setSnapshot(snapshotter.create(request))
                        .build());
    }

    @Override
    public void deleteSnapshot(DeleteSnapshotRequest request, StreamObserver<DeleteSnapshotResponse> caller) {
        GrpcResponses.answer(
                caller, DeleteSnapshotResponse.getDefaultInstance(), () -> snapshotter.delete(request.getSnapshotId()));
    }

    @Override
    public void getSnapshot(GetSnapshotRequest request, StreamObserver<GetSnapshotResponse> caller) {
        GrpcResponses.answer(
                caller,
                () -> GetSnapshotResponse.newBuilder()
                        .setSnapshot(snapshotter.get(request.getSnapshotId()))
                        .build());
    }

    @Override
    public void listSnapshots(ListSnapshotsRequest request, StreamObserver<ListSnapshotsResponse> caller) {
        GrpcResponses.answer(caller, () -> snapshotter.list(request));
    }
}
