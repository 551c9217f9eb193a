package berth.localcsi;

import static berth.localcsi.Refusals.notFound;
import static berth.localcsi.Refusals.outOfRange;
import static berth.localcsi.Refusals.precondition;

import berth.csi.v1.NodeExpandVolumeRequest;
import berth.csi.v1.NodeGetVolumeStatsRequest;
import berth.csi.v1.NodeGetVolumeStatsResponse;
import berth.csi.v1.VolumeCondition;
import berth.csi.v1.VolumeUsage;
import java.io.IOException;
import java.nio.file.Path;

/** Measures and grows a volume at one of its paths on a node. */
record Gauge(String node, Store store, Media media) {
    /** Takes no lock, so that it answers during a long copy. */
    NodeGetVolumeStatsResponse stats(NodeGetVolumeStatsRequest request) throws IOException {
        String id = Fields.required(request.getVolumeId(), "volume_id");
        String given = Fields.required(request.getVolumePath(), "volume_path");
        Entry<VolumeRecord> volume = store.volumes().get(id);
        Place place = place(volume, given);
        NodeGetVolumeStatsResponse.Builder response = NodeGetVolumeStatsResponse.newBuilder();
        VolumeCondition stored = Condition.of(volume);
        if (stored.getAbnormal()) {
            return response.setVolumeCondition(stored).build();
        }
        if (!place.live()) {
            return response.setVolumeCondition(Condition.abnormal(id + " is no longer at " + given + "."))
                    .build();
        }
        Content content = volume.record().content();
        if (place.staging().access().block()) {
            return response.addUsage(VolumeUsage.newBuilder()
                            .setUnit(VolumeUsage.Unit.BYTES)
                            .setTotal(content.bytes()))
                    .setVolumeCondition(stored)
                    .build();
        }
        Usage usage = content.backing() == Backing.IMAGE
                ? Usage.ofFileSystem(place.path())
                : Usage.ofDirectory(volume.data(), content.bytes());
        return response.addUsage(usage.bytes())
                .addUsage(usage.inodes())
                .setVolumeCondition(judge(usage, place.staging()))
                .build();
    }

    long expand(NodeExpandVolumeRequest request) throws IOException {
        String id = Fields.required(request.getVolumeId(), "volume_id");
        String given = Fields.required(request.getVolumePath(), "volume_path");
        SizeRange size = SizeRange.of(request.getCapacityRange());
        return store.volumes().locked(id, volume -> {
            Place place = place(volume, given);
            long bytes = volume.record().content().bytes();
            if (bytes < size.required()) {
                throw outOfRange(id + " has " + bytes + " bytes. Call ControllerExpandVolume first.");
            }
            if (!place.medium().staged(place.staging())) {
                throw precondition(id + " is no longer staged. Call NodeStageVolume first.");
            }
            place.medium().grow(place.staging());
            return bytes;
        });
    }

    private VolumeCondition judge(Usage usage, Staging staging) throws IOException {
        if (store.root().disk().getUsableSpace() == 0) {
            return Condition.abnormal("The disk under --root is full, so writes fail.");
        }
        if (usage.bytes().getUsed() > usage.bytes().getTotal()) {
            return Condition.abnormal("The volume holds more than its capacity, which a directory does not enforce.");
        }
        if (usage.bytes().getAvailable() == 0) {
            return Condition.abnormal("The volume is full.");
        }
        return Condition.normal(staging.linked() ? "The volume is behind a symbolic link." : "The volume is mounted.");
    }

    private Place place(Entry<VolumeRecord> volume, String given) throws IOException {
        Staging staging = volume.record().stagingOn(node).orElse(null);
        if (staging != null && given.startsWith("/")) {
            Path path = Fields.mountPath(given, "volume_path", store.root());
            if (path.equals(staging.folder()) || staging.targets().containsKey(path.toString())) {
                return new Place(path, staging, media.of(volume, staging));
            }
        }
        throw notFound(
                volume.id() + " is neither staged nor published at " + Fields.quote(given) + " on " + node + ".");
    }

    private record Place(Path path, Staging staging, Medium medium) {
        boolean live() throws IOException {
            return path.equals(staging.folder())
                    ? medium.staged(staging)
                    : medium.presence().test(path);
        }
    }
}
