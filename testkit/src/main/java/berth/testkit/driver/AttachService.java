package berth.testkit.driver;

import berth.csi.v1.ControllerGrpc;
import berth.csi.v1.ControllerPublishVolumeRequest;
import berth.csi.v1.ControllerPublishVolumeResponse;
import berth.csi.v1.ControllerUnpublishVolumeRequest;
import berth.csi.v1.ControllerUnpublishVolumeResponse;
import berth.csi.v1.VolumeCapability.AccessMode.Mode;
import berth.testkit.driver.Breach.Kind;
import berth.testkit.driver.Presence.Link;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;
import java.util.List;

/** Connects disks to hosts. */
final class AttachService {
    private final Storage storage;
    private final Referee referee;
    private final RequestRules rules;

    AttachService(Storage storage) {
        this.storage = storage;
        this.referee = storage.referee();
        this.rules = new RequestRules(storage);
    }

    List<ServerMethodDefinition<?, ?>> routes(Dispatcher dispatcher) {
        return List.of(
                dispatcher.route(ControllerGrpc.getControllerPublishVolumeMethod(), this::attach),
                dispatcher.route(ControllerGrpc.getControllerUnpublishVolumeMethod(), this::detach));
    }

    private ControllerPublishVolumeResponse attach(Call call, ControllerPublishVolumeRequest request) {
        Disk disk = storage.existing(call, request.getVolumeId());
        Host host = storage.host(call);
        Mode mode = rules.capability(call, request.getVolumeCapability());
        rules.needs(call, request.getReadonly(), Feature.ATTACH_READ_ONLY);
        rules.volumeContext(call, disk, request.getVolumeContextMap());
        rules.reachable(call, disk);
        rules.noOtherNode(call, disk, mode);
        refuseIfStrayElsewhere(disk, host, mode);
        Presence here = disk.on(host.name());
        boolean inDebt = here.link == Link.SEVERED && here.mounted();
        referee.require(!inDebt, call, Kind.ORDER, "the mounts from before the fence are still there");
        referee.require(here.attached() || hasRoom(host), call, Kind.PLACEMENT, "the host is at its attach limit");
        here.link = Link.ATTACHED;
        return ControllerPublishVolumeResponse.newBuilder()
                .putAllPublishContext(disk.publishContext(host.name()))
                .build();
    }

    /** The caller cannot know of a stray, so this is no breach. */
    private static void refuseIfStrayElsewhere(Disk disk, Host host, Mode mode) {
        for (Presence other : disk.elsewhere(host.name())) {
            if (other.link == Link.STRAY && !RequestRules.spansNodes(mode)) {
                throw Status.FAILED_PRECONDITION
                        .withDescription("attached to " + Host.named(other.host).csiNodeId())
                        .asRuntimeException();
            }
        }
    }

    private boolean hasRoom(Host host) {
        return host.maxVolumes() == 0
                || storage.liveDisks().stream()
                                .filter(disk -> disk.on(host.name()).granted())
                                .count()
                        < host.maxVolumes();
    }

    private ControllerUnpublishVolumeResponse detach(Call call, ControllerUnpublishVolumeRequest request) {
        Presence here = storage.issued(call, request.getVolumeId())
                .on(storage.host(call).name());
        boolean excused = here.link == Link.SEVERED || storage.fencedHosts.contains(here.host);
        referee.require(!here.mounted() || excused, call, Kind.ORDER, "it is still mounted or staged there");
        here.link = here.mounted() ? Link.SEVERED : Link.NONE;
        return ControllerUnpublishVolumeResponse.getDefaultInstance();
    }
}
