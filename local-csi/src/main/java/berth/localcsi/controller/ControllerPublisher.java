package berth.localcsi.controller;

import static berth.localcsi.request.Refusals.alreadyExists;
import static berth.localcsi.request.Refusals.notFound;
import static berth.localcsi.request.Refusals.precondition;

import berth.csi.v1.ControllerPublishVolumeRequest;
import berth.csi.v1.ControllerUnpublishVolumeRequest;
import berth.localcsi.mount.HostSupport;
import berth.localcsi.mount.VolumeMounter;
import berth.localcsi.request.Access;
import berth.localcsi.request.RequestFields;
import berth.localcsi.store.AttachmentRecord;
import berth.localcsi.store.Staging;
import berth.localcsi.store.Store;
import berth.localcsi.store.StoreEntry;
import berth.localcsi.store.VolumeRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Controller publication: decides which nodes may have a volume. */
public record ControllerPublisher(Store store, HostSupport support, VolumeMounter mounter) {
    private static final int MAX_PATHS_NAMED = 4;

    void publish(ControllerPublishVolumeRequest request) throws IOException {
        String id = RequestFields.required(request.getVolumeId(), "volume_id");
        String node = RequestFields.required(request.getNodeId(), "node_id");
        Access access = Access.of(request.getVolumeCapability());
        AttachmentRecord wanted = new AttachmentRecord(access, request.getReadonly() || access.forbidsWrites(), null);
        store.volumes().change(id, volume -> {
            if (!store.root().hasNode(node)) {
                throw notFound("No driver with node ID " + RequestFields.quote(node) + " has used this --root. "
                        + "The controller and its nodes must share one, on one machine.");
            }
            support.require(volume.record().content().backing(), access);
            if (wanted.readOnly()) {
                support.requireReadOnly();
            }
            AttachmentRecord existing = volume.record().nodes().get(node);
            if (existing == null) {
                volume.record().nodes().forEach((holder, held) -> requireSharable(id, holder, held.access(), access));
                volume.save(volume.record().with(node, wanted));
            } else if (!sameUse(existing.access(), access) || existing.readOnly() != wanted.readOnly()) {
                throw alreadyExists(id + " is published to " + node + " as "
                        + existing.access().describe() + (existing.readOnly() ? ", read-only" : ", writable")
                        + ". Unpublish it first.");
            }
        });
    }

    /** An empty node ID means every node. */
    void unpublish(ControllerUnpublishVolumeRequest request) throws IOException {
        String id = RequestFields.required(request.getVolumeId(), "volume_id");
        if (store.volumes().find(id).isEmpty()) {
            return;
        }
        store.volumes().change(id, volume -> {
            for (String node : volume.record().nodes().keySet()) {
                if (request.getNodeId().isEmpty() || request.getNodeId().equals(node)) {
                    release(volume, node);
                }
            }
        });
    }

    /** The driver cannot cut a writer off, so it unpublishes from a node only when nothing is mounted there. */
    private void release(StoreEntry<VolumeRecord> volume, String node) throws IOException {
        Staging staging = volume.record().stagingOn(node).orElse(null);
        if (staging != null) {
            Predicate<Path> present = mounter.of(volume, staging).showsVolume();
            List<String> live = Stream.concat(staging.targets().keySet().stream(), Stream.of(staging.path()))
                    .filter(path -> present.test(Path.of(path)))
                    .limit(MAX_PATHS_NAMED)
                    .toList();
            if (!live.isEmpty()) {
                throw precondition(volume.id() + " is still in use on " + node + " at " + String.join(" and ", live)
                        + ". Unpublish and unstage it there, or " + (staging.linked() ? "remove" : "unmount")
                        + " that by hand.");
            }
            mounter.tearDown(volume, node, staging);
        }
        volume.save(volume.record().with(node, null));
    }

    private static void requireSharable(String id, String holder, Access held, Access wanted) {
        if (!held.manyNodes() || !sameUse(held, wanted)) {
            throw precondition(
                    id + " is published to " + holder + " as " + held.describe() + ". Unpublish it there first.");
        }
    }

    private static boolean sameUse(Access one, Access other) {
        return one.mode() == other.mode() && one.block() == other.block();
    }
}
