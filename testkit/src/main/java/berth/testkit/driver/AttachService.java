package berth.testkit.driver;

import berth.csi.v1.ControllerGrpc;
import berth.csi.v1.ControllerPublishVolumeRequest;
import berth.csi.v1.ControllerPublishVolumeResponse;
import berth.csi.v1.ControllerUnpublishVolumeRequest;
import berth.csi.v1.ControllerUnpublishVolumeResponse;
import berth.csi.v1.VolumeCapability.AccessMode.Mode;
import berth.testkit.driver.DiskOnHost.Link;
import berth.testkit.rpc.Breach.Kind;
import berth.testkit.rpc.CallChecker;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.rpc.ReceivedCall;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;
import java.util.List;

/** Connects disks to hosts. */
final class AttachService {
    private final Storage storage;
    private final CallChecker checker;
    private final RequestRules rules;

    AttachService(Storage storage) {
        this.storage = storage;
        this.checker = storage.checker();
        this.rules = new RequestRules(storage);
    }

    List<ServerMethodDefinition<?, ?>> routes(CallDispatcher dispatcher) {
        return List.of(
                dispatcher.route(ControllerGrpc.getControllerPublishVolumeMethod(), this::attach),
                dispatcher.route(ControllerGrpc.getControllerUnpublishVolumeMethod(), this::detach));
    }

    private ControllerPublishVolumeResponse attach(ReceivedCall call, ControllerPublishVolumeRequest request) {
        Disk disk = storage.existing(call, request.getVolumeId());
        StorageHost host = storage.host(call);
        Mode mode = rules.capability(call, request.getVolumeCapability());
        rules.needs(call, request.getReadonly(), DriverFeature.ATTACH_READ_ONLY);
        rules.volumeContext(call, disk, request.getVolumeContextMap());
        rules.reachable(call, disk);
        rules.noOtherNode(call, disk, mode);
        refuseIfStrayElsewhere(disk, host, mode);
        DiskOnHost here = disk.on(host.name());
        boolean staleMounts = here.link == Link.SEVERED && here.mounted();
        checker.require(!staleMounts, call, Kind.ORDER, "the mounts from before the fence are still there");
        checker.require(here.attached() || hasRoom(host), call, Kind.PLACEMENT, "the host is at its attach limit");
        here.link = Link.ATTACHED;
        return ControllerPublishVolumeResponse.newBuilder()
                .putAllPublishContext(disk.publishContext(host.name()))
                .build();
    }

    /** The caller cannot know of an attachment that someone else made, so this refusal is no breach. */
    private static void refuseIfStrayElsewhere(Disk disk, StorageHost host, Mode mode) {
        for (DiskOnHost other : disk.elsewhere(host.name())) {
            if (other.link == Link.STRAY && !RequestRules.spansNodes(mode)) {
                throw Status.FAILED_PRECONDITION
                        .withDescription(
                                "attached to " + StorageHost.named(other.host).csiNodeId())
                        .asRuntimeException();
            }
        }
    }

    private boolean hasRoom(StorageHost host) {
        return host.maxVolumes() == 0
                || storage.liveDisks().stream()
                                .filter(disk -> disk.on(host.name()).granted())
                                .count()
                        < host.maxVolumes();
    }

    private ControllerUnpublishVolumeResponse detach(ReceivedCall call, ControllerUnpublishVolumeRequest request) {
        DiskOnHost here = storage.issued(call, request.getVolumeId())
                .on(storage.host(call).name());
        boolean excused = here.link == Link.SEVERED || storage.fencedHosts.contains(here.host);
        checker.require(!here.mounted() || excused, call, Kind.ORDER, "it is still mounted or staged there");
        here.link = here.mounted() ? Link.SEVERED : Link.NONE;
        return ControllerUnpublishVolumeResponse.getDefaultInstance();
    }
}
