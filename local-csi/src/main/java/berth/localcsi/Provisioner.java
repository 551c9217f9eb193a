package berth.localcsi;

import static berth.localcsi.Refusals.alreadyExists;
import static berth.localcsi.Refusals.invalid;
import static berth.localcsi.Refusals.precondition;

import berth.csi.v1.ControllerExpandVolumeRequest;
import berth.csi.v1.ControllerModifyVolumeRequest;
import berth.csi.v1.CreateVolumeRequest;
import berth.csi.v1.VolumeCapability;
import berth.csi.v1.VolumeContentSource;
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
record Provisioner(Store store, Abilities abilities, Media media, Copier copier) {
    private record Order(String name, List<Access> accesses, Parameters parameters, SizeRange size, String sourceId) {}

    VolumeRecord create(CreateVolumeRequest request) throws IOException {
        Order order = new Order(
                Fields.name(request.getName()),
                Access.of(required(request.getVolumeCapabilitiesList())),
                Parameters.of(request.getParametersMap(), request.getModifiableParametersMap()),
                SizeRange.of(request.getCapacityRange()),
                request.hasVolumeContentSource() ? sourceId(request.getVolumeContentSource()) : "");
        if (request.hasAccessibilityRequirements()) {
            throw invalid("This driver has no topology. Leave accessibility_requirements out.");
        }
        boolean fromSnapshot = request.getVolumeContentSource().hasSnapshot();
        VolumeRecord volume = store.volumes().createIfAbsent(order.name(), (id, data) -> {
            Content content =
                    order.sourceId().isEmpty() ? buildEmpty(order, data) : buildCopy(order, fromSnapshot, data);
            if (content.backing() == Backing.IMAGE) {
                DurableFiles.extend(data, content.bytes());
            } else {
                order.parameters().ownership().applyTo(data);
            }
            return new VolumeRecord(
                    id,
                    order.name(),
                    order.sourceId(),
                    content,
                    order.parameters().ownership(),
                    Map.of());
        });
        requireSame(order, volume);
        return volume;
    }

    void delete(String id) throws IOException {
        store.volumes().delete(Fields.required(id, "volume_id"), volume -> {
            Set<String> nodes = volume.record().nodes().keySet();
            if (!nodes.isEmpty()) {
                throw precondition(id + " is still published to " + String.join(", ", nodes) + ". Unpublish it first.");
            }
            if (volume.record().content().backing() == Backing.IMAGE && abilities.servesImages()) {
                LoopDevices.release(volume.data());
            }
        });
    }

    Content expand(ControllerExpandVolumeRequest request) throws IOException {
        String id = Fields.required(request.getVolumeId(), "volume_id");
        SizeRange size = SizeRange.of(request.getCapacityRange());
        if (size.required() == 0 && size.limit() == 0) {
            throw invalid("capacity_range is required.");
        }
        return store.volumes().locked(id, volume -> {
            Content grown = sized(volume.record().content(), size);
            if (grown.backing() == Backing.IMAGE) {
                Condition.requireData(volume);
                DurableFiles.extend(volume.data(), grown.bytes());
            }
            volume.save(volume.record().with(grown));
            return grown;
        });
    }

    void modify(ControllerModifyVolumeRequest request) throws IOException {
        store.volumes().change(Fields.required(request.getVolumeId(), "volume_id"), volume -> {
            Ownership change = Parameters.of(Map.of(), request.getModifiableParametersMap())
                    .ownership();
            Optional<Path> top = media.top(volume);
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

    private Content buildEmpty(Order order, Path data) throws IOException {
        Backing backing = order.parameters().backing().orElse(Backing.DIRECTORY);
        order.accesses().forEach(access -> abilities.require(backing, access));
        if (backing == Backing.IMAGE) {
            return Content.empty(backing)
                    .resized(order.size().forNewImage(smallestImage(order.accesses()), diskBytes()));
        }
        Content content = sized(Content.empty(backing), order.size());
        Files.setPosixFilePermissions(Files.createDirectory(data), PosixFilePermissions.fromString("rwxr-xr-x"));
        return content;
    }

    private Content buildCopy(Order order, boolean fromSnapshot, Path data) throws IOException {
        if (fromSnapshot) {
            return store.snapshots().locked(order.sourceId(), snapshot -> {
                Content content = planCopy(order, snapshot.record().content());
                copier.copyAtRest(snapshot, data);
                return content;
            });
        }
        // Looked up before it is locked: a deleted source of the same name has the key that this call holds.
        store.volumes().get(order.sourceId());
        return store.volumes().locked(order.sourceId(), source -> {
            Content content = planCopy(order, source.record().content());
            copier.copyVolume(source, data);
            return content;
        });
    }

    private Content planCopy(Order order, Content source) throws IOException {
        if (order.parameters().backing().orElse(source.backing()) != source.backing()) {
            throw invalid(
                    "A copy has the backing of its source, " + source.backing().label() + ". Leave the parameter out.");
        }
        order.accesses().forEach(access -> abilities.require(source.backing(), access));
        return sized(source, order.size());
    }

    /** Never smaller than it was. */
    private Content sized(Content content, SizeRange size) throws IOException {
        return content.resized(
                content.backing() == Backing.IMAGE
                        ? size.forImage(content.bytes(), diskBytes())
                        : size.forDirectory(content.bytes()));
    }

    private void requireSame(Order order, VolumeRecord volume) {
        Backing backing = volume.content().backing();
        Backing implied = order.sourceId().isEmpty() ? Backing.DIRECTORY : backing;
        if (!order.size().admits(volume.content().bytes())) {
            throw taken(volume, "a capacity of " + volume.content().bytes() + " bytes");
        }
        if (!order.sourceId().equals(volume.sourceId())) {
            throw taken(volume, "another source");
        }
        if (order.parameters().backing().orElse(implied) != backing) {
            throw taken(volume, "backing=" + backing.label());
        }
        if (!volume.ownership().overlaidWith(order.parameters().ownership()).equals(volume.ownership())) {
            throw taken(volume, "another uid, gid or mode");
        }
        try {
            order.accesses().forEach(access -> abilities.require(backing, access));
        } catch (StatusRuntimeException e) {
            throw taken(volume, "other capabilities (" + e.getStatus().getDescription() + ")");
        }
    }

    private static StatusRuntimeException taken(VolumeRecord volume, String difference) {
        return alreadyExists(
                "Volume " + Fields.quote(volume.name()) + " exists with " + difference + ". Use another name.");
    }

    private static String sourceId(VolumeContentSource source) {
        return Fields.required(
                source.hasSnapshot()
                        ? source.getSnapshot().getSnapshotId()
                        : source.getVolume().getVolumeId(),
                "The ID in volume_content_source");
    }

    private long diskBytes() throws IOException {
        return store.root().disk().getTotalSpace();
    }
}
