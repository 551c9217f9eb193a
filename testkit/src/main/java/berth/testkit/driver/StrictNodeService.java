package berth.testkit.driver;

import berth.csi.v1.NodeExpandVolumeRequest;
import berth.csi.v1.NodeExpandVolumeResponse;
import berth.csi.v1.NodeGetInfoResponse;
import berth.csi.v1.NodeGetVolumeStatsRequest;
import berth.csi.v1.NodeGetVolumeStatsResponse;
import berth.csi.v1.NodeGrpc;
import berth.csi.v1.NodePublishVolumeRequest;
import berth.csi.v1.NodePublishVolumeResponse;
import berth.csi.v1.NodeStageVolumeRequest;
import berth.csi.v1.NodeStageVolumeResponse;
import berth.csi.v1.NodeUnpublishVolumeRequest;
import berth.csi.v1.NodeUnpublishVolumeResponse;
import berth.csi.v1.NodeUnstageVolumeRequest;
import berth.csi.v1.NodeUnstageVolumeResponse;
import berth.csi.v1.VolumeCapability.AccessMode.Mode;
import berth.csi.v1.VolumeUsage;
import berth.testkit.os.Folders;
import berth.testkit.os.Mounter;
import berth.testkit.rpc.Breach.Kind;
import berth.testkit.rpc.CallChecker;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.rpc.ReceivedCall;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Stages and publishes disks on one host. */
final class StrictNodeService {
    static final long USED_BYTES = 4096;

    private final Storage storage;
    private final CallChecker checker;
    private final RequestRules rules;
    private final Mounter mounter;
    private final StorageHost host;

    StrictNodeService(Storage storage, Mounter mounter, StorageHost host) {
        this.storage = storage;
        this.checker = storage.checker();
        this.rules = new RequestRules(storage);
        this.mounter = mounter;
        this.host = host;
    }

    List<ServerMethodDefinition<?, ?>> routes(CallDispatcher dispatcher) {
        StrictIdentityService identity = new StrictIdentityService(storage.features());
        return List.of(
                dispatcher.route(NodeGrpc.getNodeGetCapabilitiesMethod(), (call, request) -> identity.ofNode()),
                dispatcher.route(NodeGrpc.getNodeGetInfoMethod(), (call, request) -> info()),
                dispatcher.route(NodeGrpc.getNodeStageVolumeMethod(), this::stage),
                dispatcher.route(NodeGrpc.getNodeUnstageVolumeMethod(), this::unstage),
                dispatcher.route(NodeGrpc.getNodePublishVolumeMethod(), this::publish),
                dispatcher.route(NodeGrpc.getNodeUnpublishVolumeMethod(), this::unpublish),
                dispatcher.route(NodeGrpc.getNodeExpandVolumeMethod(), this::expand),
                dispatcher.route(NodeGrpc.getNodeGetVolumeStatsMethod(), this::stats));
    }

    private NodeGetInfoResponse info() {
        var answer =
                NodeGetInfoResponse.newBuilder().setNodeId(host.csiNodeId()).setMaxVolumesPerNode(host.maxVolumes());
        if (storage.has(DriverFeature.TOPOLOGY) && !host.topology().isEmpty()) {
            answer.getAccessibleTopologyBuilder().putAllSegments(host.topology());
        }
        return answer.build();
    }

    private NodeStageVolumeResponse stage(ReceivedCall call, NodeStageVolumeRequest request) {
        Disk disk = storage.existing(call, request.getVolumeId());
        DiskOnHost here = admit(call, disk, rules.capability(call, request.getVolumeCapability()));
        rules.volumeContext(call, disk, request.getVolumeContextMap());
        rules.publishContext(call, disk, request.getPublishContextMap());
        Path staging = absolute(call, request.getStagingTargetPath());
        boolean mounted = staging.equals(here.staging);
        checker.require(
                mounted || Files.isDirectory(staging), call, Kind.MALFORMED, "the staging folder does not exist");
        boolean onlyOne = here.staging == null || here.staging.equals(staging);
        checker.require(onlyOne, call, Kind.MALFORMED, "it is already staged at " + here.staging);
        refuseIf(here.link == DiskOnHost.Link.DROPPED && !mounted, Status.NOT_FOUND, "the host has no such device");
        if (request.getVolumeCapability().hasMount()) {
            mounter.mount(disk.folder, staging, false);
        }
        here.staging = staging;
        here.lost.remove(staging);
        return NodeStageVolumeResponse.getDefaultInstance();
    }

    private NodePublishVolumeResponse publish(ReceivedCall call, NodePublishVolumeRequest request) {
        Disk disk = storage.existing(call, request.getVolumeId());
        Mode mode = rules.capability(call, request.getVolumeCapability());
        DiskOnHost here = admit(call, disk, mode);
        rules.volumeContext(call, disk, request.getVolumeContextMap());
        rules.publishContext(call, disk, request.getPublishContextMap());
        rules.needs(call, !request.getStagingTargetPath().isEmpty(), DriverFeature.STAGE);
        Path source = source(call, disk, request);
        Path target = absolute(call, request.getTargetPath());
        checker.require(Files.isDirectory(target.resolve("..").normalize()), call, Kind.MALFORMED, "no parent folder");
        boolean readOnly = request.getReadonly() || mode.name().endsWith("READER_ONLY");
        requireRoomForTarget(call, disk, mode, target, readOnly);
        mounter.mount(source, target, readOnly && !storage.tells(Lie.WRITABLE_MOUNT, call));
        here.targets.put(target, readOnly);
        here.lost.remove(target);
        return NodePublishVolumeResponse.getDefaultInstance();
    }

    /** What a target is to show. Like a real driver, this one binds the staging path, whatever has become of it. */
    private Path source(ReceivedCall call, Disk disk, NodePublishVolumeRequest request) {
        DiskOnHost here = disk.on(host.name());
        Path staging = Path.of(request.getStagingTargetPath());
        boolean stages = storage.has(DriverFeature.STAGE);
        boolean lost = here.lost.contains(staging);
        checker.require(
                !stages || lost || staging.equals(here.staging), call, Kind.ORDER, "it is not staged at that path");
        refuseIf(
                lost && !storage.tells(Lie.UNCHECKED_STAGE, call),
                Status.FAILED_PRECONDITION,
                "nothing is mounted at the staging path");
        refuseIf(!stages && here.link == DiskOnHost.Link.DROPPED, Status.NOT_FOUND, "the host has no such device");
        if (request.getVolumeCapability().hasBlock()) {
            return Folders.touch(disk.folder.resolve("device"));
        }
        return stages && mounter == Mounter.BIND_MOUNTS ? staging : disk.folder;
    }

    /** The caller cannot know what was lost behind its back, so this refusal is no breach. */
    private static void refuseIf(boolean lost, Status status, String why) {
        if (lost) {
            throw status.withDescription(why).asRuntimeException();
        }
    }

    private DiskOnHost admit(ReceivedCall call, Disk disk, Mode mode) {
        DiskOnHost here = disk.on(host.name());
        checker.require(
                here.granted() || !storage.has(DriverFeature.ATTACH), call, Kind.ORDER, "it is not attached here");
        rules.reachable(call, disk);
        rules.noOtherNode(call, disk, mode);
        return here;
    }

    private void requireRoomForTarget(ReceivedCall call, Disk disk, Mode mode, Path target, boolean readOnly) {
        boolean alone = disk.on(host.name()).targets.keySet().stream().allMatch(target::equals);
        checker.require(alone || RequestRules.sharesNode(mode), call, Kind.SECOND_WRITER, "a second target in " + mode);
        if (mode == Mode.MULTI_NODE_SINGLE_WRITER && !readOnly) {
            for (DiskOnHost other : disk.elsewhere(host.name())) {
                checker.require(
                        storage.allowsSecondWriter || !other.writing(),
                        call,
                        Kind.SECOND_WRITER,
                        other.host + " is writing");
            }
        }
    }

    private NodeUnpublishVolumeResponse unpublish(ReceivedCall call, NodeUnpublishVolumeRequest request) {
        DiskOnHost here = storage.issued(call, request.getVolumeId()).on(host.name());
        Path target = absolute(call, request.getTargetPath());
        if (here.targets.containsKey(target)) {
            mounter.unmount(target);
            here.targets.remove(target);
        }
        here.lost.remove(target);
        Folders.deleteIfEmpty(target);
        return NodeUnpublishVolumeResponse.getDefaultInstance();
    }

    private NodeUnstageVolumeResponse unstage(ReceivedCall call, NodeUnstageVolumeRequest request) {
        DiskOnHost here = storage.issued(call, request.getVolumeId()).on(host.name());
        checker.require(here.targets.isEmpty(), call, Kind.ORDER, "it is still published at " + here.targets.keySet());
        Path staging = absolute(call, request.getStagingTargetPath());
        if (staging.equals(here.staging)) {
            mounter.unmount(staging);
            here.staging = null;
        }
        here.lost.remove(staging);
        return NodeUnstageVolumeResponse.getDefaultInstance();
    }

    private NodeExpandVolumeResponse expand(ReceivedCall call, NodeExpandVolumeRequest request) {
        Disk disk = storage.existing(call, request.getVolumeId());
        refuseIf(
                disk.on(host.name()).lost.contains(Path.of(request.getVolumePath())),
                Status.NOT_FOUND,
                "nothing is mounted at that path");
        checker.require(isAt(disk, request.getVolumePath()), call, Kind.ORDER, "it is not at that path");
        long required = request.getCapacityRange().getRequiredBytes();
        boolean grown = required <= disk.bytes || !storage.has(DriverFeature.CONTROLLER_EXPAND);
        checker.require(grown, call, Kind.ORDER, "the controller has not grown it");
        disk.bytes = Math.max(disk.bytes, required);
        return NodeExpandVolumeResponse.newBuilder()
                .setCapacityBytes(disk.bytes)
                .build();
    }

    private NodeGetVolumeStatsResponse stats(ReceivedCall call, NodeGetVolumeStatsRequest request) {
        Disk disk = storage.issued(call, request.getVolumeId());
        if (!isAt(disk, request.getVolumePath())) {
            throw Status.NOT_FOUND.withDescription("it is not at that path").asRuntimeException();
        }
        var answer = NodeGetVolumeStatsResponse.newBuilder()
                .addUsage(VolumeUsage.newBuilder()
                        .setUnit(VolumeUsage.Unit.BYTES)
                        .setTotal(disk.bytes)
                        .setUsed(USED_BYTES)
                        .setAvailable(disk.bytes - USED_BYTES));
        if (storage.has(DriverFeature.CONDITION)) {
            answer.getVolumeConditionBuilder()
                    .setAbnormal(!disk.abnormalMessage.isEmpty())
                    .setMessage(disk.abnormalMessage);
        }
        return answer.build();
    }

    private boolean isAt(Disk disk, String path) {
        DiskOnHost here = disk.on(host.name());
        return here.targets.containsKey(Path.of(path)) || Path.of(path).equals(here.staging);
    }

    private Path absolute(ReceivedCall call, String path) {
        checker.require(path.startsWith("/"), call, Kind.MALFORMED, "'" + path + "' is not an absolute path");
        return Path.of(path);
    }
}
