package berth.localcsi.controller;

import static berth.localcsi.request.Refusals.alreadyExists;
import static berth.localcsi.request.Refusals.invalid;
import static berth.localcsi.request.Refusals.precondition;

import berth.csi.v1.ControllerExpandVolumeRequest;
import berth.csi.v1.ControllerModifyVolumeRequest;
import berth.csi.v1.CreateVolumeRequest;
import berth.csi.v1.VolumeCapability;
import berth.csi.v1.VolumeContentSource;
import berth.localcsi.mount.HostSupport;
import berth.localcsi.mount.VolumeMounter;
import berth.localcsi.os.DurableFiles;
import berth.localcsi.os.FileSystemType;
import berth.localcsi.os.LoopDevices;
import berth.localcsi.request.Access;
import berth.localcsi.request.Backing;
import berth.localcsi.request.Ownership;
import berth.localcsi.request.RequestFields;
import berth.localcsi.request.SizeRange;
import berth.localcsi.request.VolumeParameters;
import berth.localcsi.store.Content;
import berth.localcsi.store.DataCondition;
import berth.localcsi.store.Store;
import berth.localcsi.store.VolumeRecord;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Creates, changes and deletes volumes. */
record Provisioner(Store store, HostSupport support, VolumeMounter mounter, DataCopier copier) {
    private record CreateRequest(
            String name, List<Access> accesses, VolumeParameters parameters, SizeRange size, String sourceId) {}

    VolumeRecord create(CreateVolumeRequest request) throws IOException {
        CreateRequest wanted = new CreateRequest(
                RequestFields.name(request.getName()),
                Access.of(required(request.getVolumeCapabilitiesList())),
                VolumeParameters.of(request.getParametersMap(), request.getModifiableParametersMap()),
                SizeRange.of(request.getCapacityRange()),
                request.hasVolumeContentSource() ? sourceId(request.getVolumeContentSource()) : "");
        if (request.hasAccessibilityRequirements()) {
            throw invalid("This driver has no topology. Leave accessibility_requirements out.");
        }
        boolean fromSnapshot = request.getVolumeContentSource().hasSnapshot();
        VolumeRecord volume = store.volumes().createIfAbsent(wanted.name(), (id, data) -> {
            Content content =
                    wanted.sourceId().isEmpty() ? buildEmpty(wanted, data) : buildCopy(wanted, fromSnapshot, data);
            if (content.backing() == Backing.IMAGE) {
                DurableFiles.extend(data, content.bytes());
            } else {
                wanted.parameters().ownership().applyTo(data);
            }
            return new VolumeRecord(
                    id,
                    wanted.name(),
                    wanted.sourceId(),
                    content,
                    wanted.parameters().ownership(),
                    Map.of());
        });
        requireSame(wanted, volume);
        return volume;
    }

    void delete(String id) throws IOException {
        store.volumes().delete(RequestFields.required(id, "volume_id"), volume -> {
            Set<String> nodes = volume.record().nodes().keySet();
            if (!nodes.isEmpty()) {
                throw precondition(id + " is still published to " + String.join(", ", nodes) + ". Unpublish it first.");
            }
            if (volume.record().content().backing() == Backing.IMAGE && support.servesImages()) {
                LoopDevices.release(volume.data());
            }
        });
    }

    Content expand(ControllerExpandVolumeRequest request) throws IOException {
        String id = RequestFields.required(request.getVolumeId(), "volume_id");
        SizeRange size = SizeRange.of(request.getCapacityRange());
        if (size.required() == 0 && size.limit() == 0) {
            throw invalid("capacity_range is required.");
        }
        return store.volumes().locked(id, volume -> {
            Content grown = sized(volume.record().content(), size);
            if (grown.backing() == Backing.IMAGE) {
                DataCondition.requireData(volume);
                DurableFiles.extend(volume.data(), grown.bytes());
            }
            volume.save(volume.record().with(grown));
            return grown;
        });
    }

    void modify(ControllerModifyVolumeRequest request) throws IOException {
        store.volumes().change(RequestFields.required(request.getVolumeId(), "volume_id"), volume -> {
            Ownership change = VolumeParameters.of(Map.of(), request.getModifiableParametersMap())
                    .ownership();
            Optional<Path> top = mounter.top(volume);
            if (top.isPresent()) {
                change.applyTo(top.get());
            }
            volume.save(volume.record().with(volume.record().ownership().overlaidWith(change)));
        });
    }

    static List<VolumeCapability> required(List<VolumeCapability> capabilities) {
        if (capabilities.isEmpty()) {
            throw invalid("volume_capabilities is required.");
        }
        return capabilities;
    }

    static long smallestImage(List<Access> accesses) {
        return accesses.stream()
                .filter(access -> !access.block())
                .mapToLong(access -> FileSystemType.named(access.fsType()).smallest)
                .max()
                .orElse(SizeRange.SMALLEST_IMAGE);
    }

    private Content buildEmpty(CreateRequest wanted, Path data) throws IOException {
        Backing backing = wanted.parameters().backing().orElse(Backing.DIRECTORY);
        wanted.accesses().forEach(access -> support.require(backing, access));
        if (backing == Backing.IMAGE) {
            return Content.empty(backing)
                    .resized(wanted.size().forNewImage(smallestImage(wanted.accesses()), diskBytes()));
        }
        Content content = sized(Content.empty(backing), wanted.size());
        Files.setPosixFilePermissions(Files.createDirectory(data), PosixFilePermissions.fromString("rwxr-xr-x"));
        return content;
    }

    private Content buildCopy(CreateRequest wanted, boolean fromSnapshot, Path data) throws IOException {
        if (fromSnapshot) {
            return store.snapshots().locked(wanted.sourceId(), snapshot -> {
                Content content = planCopy(wanted, snapshot.record().content());
                copier.copyAtRest(snapshot, data);
                return content;
            });
        }
        // Check the source first: a deleted source with the new volume's name shares the lock that this call holds.
        store.volumes().get(wanted.sourceId());
        return store.volumes().locked(wanted.sourceId(), source -> {
            Content content = planCopy(wanted, source.record().content());
            copier.copyVolume(source, data);
            return content;
        });
    }

    private Content planCopy(CreateRequest wanted, Content source) throws IOException {
        if (wanted.parameters().backing().orElse(source.backing()) != source.backing()) {
            throw invalid(
                    "A copy has the backing of its source, " + source.backing().label() + ". Leave the parameter out.");
        }
        wanted.accesses().forEach(access -> support.require(source.backing(), access));
        return sized(source, wanted.size());
    }

    /** Never smaller than it was. */
    private Content sized(Content content, SizeRange size) throws IOException {
        return content.resized(
                content.backing() == Backing.IMAGE
                        ? size.forImage(content.bytes(), diskBytes())
                        : size.forDirectory(content.bytes()));
    }

    private void requireSame(CreateRequest wanted, VolumeRecord volume) {
        Backing backing = volume.content().backing();
        Backing implied = wanted.sourceId().isEmpty() ? Backing.DIRECTORY : backing;
        if (!wanted.size().admits(volume.content().bytes())) {
            throw taken(volume, "a capacity of " + volume.content().bytes() + " bytes");
        }
        if (!wanted.sourceId().equals(volume.sourceId())) {
            throw taken(volume, "another source");
        }
        if (wanted.parameters().backing().orElse(implied) != backing) {
            throw taken(volume, "backing=" + backing.label());
        }
        if (!volume.ownership().overlaidWith(wanted.parameters().ownership()).equals(volume.ownership())) {
            throw taken(volume, "another uid, gid or mode");
        }
        try {
            wanted.accesses().forEach(access -> support.require(backing, access));
        } catch (StatusRuntimeException e) {
            throw taken(volume, "other capabilities (" + e.getStatus().getDescription() + ")");
        }
    }

    private static StatusRuntimeException taken(VolumeRecord volume, String difference) {
        return alreadyExists(
                "Volume " + RequestFields.quote(volume.name()) + " exists with " + difference + ". Use another name.");
    }

    private static String sourceId(VolumeContentSource source) {
        return RequestFields.required(
                source.hasSnapshot()
                        ? source.getSnapshot().getSnapshotId()
                        : source.getVolume().getVolumeId(),
                "The ID in volume_content_source");
    }

    private long diskBytes() throws IOException {
        return store.root().disk().getTotalSpace();
    }
}
