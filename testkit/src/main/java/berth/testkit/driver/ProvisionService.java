package berth.testkit.driver;

import berth.csi.v1.ControllerExpandVolumeRequest;
import berth.csi.v1.ControllerExpandVolumeResponse;
import berth.csi.v1.ControllerGrpc;
import berth.csi.v1.ControllerModifyVolumeRequest;
import berth.csi.v1.ControllerModifyVolumeResponse;
import berth.csi.v1.CreateSnapshotRequest;
import berth.csi.v1.CreateSnapshotResponse;
import berth.csi.v1.CreateVolumeRequest;
import berth.csi.v1.CreateVolumeResponse;
import berth.csi.v1.DeleteSnapshotRequest;
import berth.csi.v1.DeleteSnapshotResponse;
import berth.csi.v1.DeleteVolumeRequest;
import berth.csi.v1.DeleteVolumeResponse;
import berth.csi.v1.Snapshot;
import berth.csi.v1.TopologyRequirement;
import berth.csi.v1.VolumeContentSource;
import berth.testkit.driver.Storage.Image;
import berth.testkit.os.Folders;
import berth.testkit.rpc.Breach.Kind;
import berth.testkit.rpc.CallChecker;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.rpc.ReceivedCall;
import com.google.protobuf.Timestamp;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Makes, changes and deletes disks and snapshots. */
final class ProvisionService {
    private static final Timestamp CREATED =
            Timestamp.newBuilder().setSeconds(1_700_000_000).build();

    private final Storage storage;
    private final CallChecker checker;
    private final RequestRules rules;

    ProvisionService(Storage storage) {
        this.storage = storage;
        this.checker = storage.checker();
        this.rules = new RequestRules(storage);
    }

    List<ServerMethodDefinition<?, ?>> routes(CallDispatcher dispatcher) {
        return List.of(
                dispatcher.route(ControllerGrpc.getCreateVolumeMethod(), this::create),
                dispatcher.route(ControllerGrpc.getDeleteVolumeMethod(), this::delete),
                dispatcher.route(ControllerGrpc.getControllerExpandVolumeMethod(), this::expand),
                dispatcher.route(ControllerGrpc.getControllerModifyVolumeMethod(), this::modify),
                dispatcher.route(ControllerGrpc.getCreateSnapshotMethod(), this::snapshot),
                dispatcher.route(ControllerGrpc.getDeleteSnapshotMethod(), this::deleteSnapshot));
    }

    private CreateVolumeResponse create(ReceivedCall call, CreateVolumeRequest request) {
        check(call, request);
        Disk disk = storage.named(request.getName()).orElseGet(() -> make(call, request));
        if (disk.bytes < request.getCapacityRange().getRequiredBytes() && !storage.tells(Lie.SMALLER_VOLUME, call)) {
            throw Status.ALREADY_EXISTS
                    .withDescription("a smaller volume has this name")
                    .asRuntimeException();
        }
        return CreateVolumeResponse.newBuilder().setVolume(disk.describe()).build();
    }

    private void check(ReceivedCall call, CreateVolumeRequest request) {
        checker.require(!request.getName().isEmpty(), call, Kind.MALFORMED, "no name");
        checker.require(request.getVolumeCapabilitiesCount() > 0, call, Kind.MALFORMED, "no capability");
        request.getVolumeCapabilitiesList().forEach(capability -> rules.capability(call, capability));
        if (request.hasCapacityRange()) {
            rules.range(call, request.getCapacityRange());
        }
        VolumeContentSource source = request.getVolumeContentSource();
        boolean emptySource = request.hasVolumeContentSource() && !source.hasSnapshot() && !source.hasVolume();
        checker.require(!emptySource, call, Kind.MALFORMED, "an empty content source");
        rules.needs(call, source.hasSnapshot(), DriverFeature.SNAPSHOT);
        rules.needs(call, source.hasVolume(), DriverFeature.CLONE);
        rules.needs(call, request.getModifiableParametersCount() > 0, DriverFeature.MODIFY);
        rules.needs(call, request.hasAccessibilityRequirements(), DriverFeature.TOPOLOGY);
        boolean emptyTopology = request.hasAccessibilityRequirements()
                && request.getAccessibilityRequirements().equals(TopologyRequirement.getDefaultInstance());
        checker.require(!emptyTopology, call, Kind.MALFORMED, "an empty topology requirement");
    }

    private Disk make(ReceivedCall call, CreateVolumeRequest request) {
        VolumeContentSource source = storage.tells(Lie.NO_CONTENT_SOURCE, call)
                ? VolumeContentSource.getDefaultInstance()
                : request.getVolumeContentSource();
        Optional<Path> content = content(call, source);
        long required =
                request.getCapacityRange().getRequiredBytes() / (storage.tells(Lie.SMALLER_VOLUME, call) ? 2 : 1);
        Disk disk = storage.addDisk(request.getName(), call.subject(), required > 0 ? required : Storage.DEFAULT_BYTES);
        disk.source = source;
        content.ifPresent(folder -> Folders.copy(folder, disk.folder));
        disk.settings.putAll(request.getModifiableParametersMap());
        TopologyRequirement wanted = request.getAccessibilityRequirements();
        disk.reach = Stream.concat(wanted.getPreferredList().stream(), wanted.getRequisiteList().stream())
                .limit(1)
                .toList();
        return disk;
    }

    private Optional<Path> content(ReceivedCall call, VolumeContentSource source) {
        if (source.hasVolume()) {
            String id = source.getVolume().getVolumeId();
            return Optional.of(storage.live(id).orElseThrow(() -> missing(id)).folder);
        }
        if (source.hasSnapshot()) {
            Image image = storage.images.get(source.getSnapshot().getSnapshotId());
            if (image == null) {
                throw missing(source.getSnapshot().getSnapshotId());
            }
            checker.require(
                    !storage.unreadyImages.contains(image.label()), call, Kind.ORDER, "the snapshot is not ready");
            return Optional.of(image.folder());
        }
        return Optional.empty();
    }

    /** A user may name a source that does not exist, so this is no breach. */
    private static RuntimeException missing(String id) {
        return Status.NOT_FOUND.withDescription(id + " does not exist").asRuntimeException();
    }

    private DeleteVolumeResponse delete(ReceivedCall call, DeleteVolumeRequest request) {
        Disk disk = storage.issued(call, request.getVolumeId());
        requireUnused(call, disk);
        storage.delete(disk);
        return DeleteVolumeResponse.getDefaultInstance();
    }

    private ControllerExpandVolumeResponse expand(ReceivedCall call, ControllerExpandVolumeRequest request) {
        Disk disk = storage.existing(call, request.getVolumeId());
        rules.range(call, request.getCapacityRange());
        long required = request.getCapacityRange().getRequiredBytes();
        if (storage.has(DriverFeature.OFFLINE_GROWTH) && required > disk.bytes) {
            requireUnused(call, disk);
        }
        if (!storage.tells(Lie.UNFINISHED_GROWTH, call)) {
            disk.bytes = Math.max(disk.bytes, required);
        }
        return ControllerExpandVolumeResponse.newBuilder()
                .setCapacityBytes(disk.bytes)
                .setNodeExpansionRequired(storage.has(DriverFeature.NODE_EXPAND))
                .build();
    }

    private void requireUnused(ReceivedCall call, Disk disk) {
        for (DiskOnHost onHost : disk.everywhere()) {
            checker.require(!onHost.inUse(), call, Kind.ORDER, "it is in use on " + onHost.host);
        }
    }

    private ControllerModifyVolumeResponse modify(ReceivedCall call, ControllerModifyVolumeRequest request) {
        checker.require(request.getModifiableParametersCount() > 0, call, Kind.MALFORMED, "nothing to modify");
        storage.existing(call, request.getVolumeId()).settings.putAll(request.getModifiableParametersMap());
        return ControllerModifyVolumeResponse.getDefaultInstance();
    }

    private CreateSnapshotResponse snapshot(ReceivedCall call, CreateSnapshotRequest request) {
        Image image = storage.images.values().stream()
                .filter(existing -> existing.name().equals(request.getName()))
                .findFirst()
                .orElseGet(() -> storage.addImage(
                        request.getName(), call.subject(), storage.existing(call, request.getSourceVolumeId())));
        return CreateSnapshotResponse.newBuilder()
                .setSnapshot(Snapshot.newBuilder()
                        .setSnapshotId(image.id())
                        .setSourceVolumeId(image.diskId())
                        .setSizeBytes(image.bytes())
                        .setCreationTime(CREATED)
                        .setReadyToUse(!storage.unreadyImages.contains(image.label())))
                .build();
    }

    private DeleteSnapshotResponse deleteSnapshot(ReceivedCall call, DeleteSnapshotRequest request) {
        String id = request.getSnapshotId();
        checker.require(storage.everIssued(id), call, Kind.WRONG_ID, "no snapshot ever had the ID '" + id + "'");
        Optional.ofNullable(storage.images.remove(id)).ifPresent(image -> Folders.delete(image.folder()));
        return DeleteSnapshotResponse.getDefaultInstance();
    }
}
