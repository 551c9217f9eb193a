package berth.testkit.driver;

import berth.csi.v1.ControllerGetVolumeRequest;
import berth.csi.v1.ControllerGetVolumeResponse;
import berth.csi.v1.ControllerGrpc;
import berth.csi.v1.GetCapacityRequest;
import berth.csi.v1.GetCapacityResponse;
import berth.csi.v1.ListVolumesRequest;
import berth.csi.v1.ListVolumesResponse;
import berth.csi.v1.ValidateVolumeCapabilitiesRequest;
import berth.csi.v1.ValidateVolumeCapabilitiesResponse;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.rpc.ReceivedCall;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;
import java.util.List;

/** Serves the controller's calls that change nothing. */
final class ListingService {
    static final long POOL_BYTES = 1L << 50;
    private static final int SMALL_PAGE = 2;

    private final Storage storage;
    private final RequestRules rules;
    private volatile ListPaging paging = ListPaging.WHOLE;

    ListingService(Storage storage) {
        this.storage = storage;
        this.rules = new RequestRules(storage);
    }

    void page(ListPaging chosen) {
        paging = chosen;
    }

    List<ServerMethodDefinition<?, ?>> routes(CallDispatcher dispatcher) {
        StrictIdentityService identity = new StrictIdentityService(storage.features());
        return List.of(
                dispatcher.route(
                        ControllerGrpc.getControllerGetCapabilitiesMethod(),
                        (call, request) -> identity.ofController()),
                dispatcher.route(ControllerGrpc.getValidateVolumeCapabilitiesMethod(), this::validate),
                dispatcher.route(ControllerGrpc.getListVolumesMethod(), (call, request) -> list(request)),
                dispatcher.route(ControllerGrpc.getControllerGetVolumeMethod(), (call, request) -> get(request)),
                dispatcher.route(ControllerGrpc.getGetCapacityMethod(), this::capacity));
    }

    private ValidateVolumeCapabilitiesResponse validate(ReceivedCall call, ValidateVolumeCapabilitiesRequest request) {
        find(request.getVolumeId());
        request.getVolumeCapabilitiesList().forEach(capability -> rules.capability(call, capability));
        return ValidateVolumeCapabilitiesResponse.newBuilder()
                .setConfirmed(ValidateVolumeCapabilitiesResponse.Confirmed.newBuilder()
                        .addAllVolumeCapabilities(request.getVolumeCapabilitiesList())
                        .putAllVolumeContext(request.getVolumeContextMap())
                        .putAllParameters(request.getParametersMap())
                        .putAllModifiableParameters(request.getModifiableParametersMap()))
                .build();
    }

    private ListVolumesResponse list(ListVolumesRequest request) {
        ListPaging way = paging;
        List<Disk> disks = storage.liveDisks();
        int token = request.getStartingToken().isEmpty() ? 0 : Integer.parseInt(request.getStartingToken());
        if (way == ListPaging.STALE_TOKENS && token > 0) {
            throw Status.ABORTED.withDescription("stale token").asRuntimeException();
        }
        int asked = request.getMaxEntries() == 0 ? disks.size() : request.getMaxEntries();
        int from = way == ListPaging.ENDLESS ? 0 : Math.min(token, disks.size());
        int to = Math.min(disks.size(), from + (way == ListPaging.WHOLE ? asked : SMALL_PAGE));
        var answer = ListVolumesResponse.newBuilder();
        for (Disk disk : disks.subList(from, to)) {
            var entry = answer.addEntriesBuilder().setVolume(disk.describe());
            if (storage.has(DriverFeature.LIST_ATTACHMENTS)) {
                entry.getStatusBuilder().addAllPublishedNodeIds(attachedTo(disk));
            }
        }
        if (way == ListPaging.ENDLESS) {
            answer.setNextToken(String.valueOf(token + 1));
        } else if (to < disks.size() && way != ListPaging.CUT_SHORT) {
            answer.setNextToken(String.valueOf(way == ListPaging.OVERLAPPING ? to - 1 : to));
        }
        return answer.build();
    }

    private ControllerGetVolumeResponse get(ControllerGetVolumeRequest request) {
        Disk disk = find(request.getVolumeId());
        var answer = ControllerGetVolumeResponse.newBuilder().setVolume(disk.describe());
        var status = answer.getStatusBuilder();
        if (storage.has(DriverFeature.LIST_ATTACHMENTS)) {
            status.addAllPublishedNodeIds(attachedTo(disk));
        }
        if (storage.has(DriverFeature.CONDITION)) {
            status.getVolumeConditionBuilder()
                    .setAbnormal(!disk.abnormalMessage.isEmpty())
                    .setMessage(disk.abnormalMessage);
        }
        return answer.build();
    }

    private GetCapacityResponse capacity(ReceivedCall call, GetCapacityRequest request) {
        rules.needs(call, request.hasAccessibleTopology(), DriverFeature.TOPOLOGY);
        long used = storage.liveDisks().stream().mapToLong(disk -> disk.bytes).sum();
        return GetCapacityResponse.newBuilder()
                .setAvailableCapacity(POOL_BYTES - used)
                .build();
    }

    /** A user may register an ID that does not exist, so this is no breach. */
    private Disk find(String id) {
        return storage.live(id)
                .orElseThrow(() ->
                        Status.NOT_FOUND.withDescription(id + " does not exist").asRuntimeException());
    }

    private static List<String> attachedTo(Disk disk) {
        return disk.everywhere().stream()
                .filter(DiskOnHost::attached)
                .map(onHost -> StorageHost.named(onHost.host).csiNodeId())
                .toList();
    }
}
