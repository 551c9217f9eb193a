package berth.localcsi.node;

import static berth.localcsi.request.Refusals.outOfRange;
import static berth.localcsi.request.Refusals.precondition;

import berth.csi.v1.NodeExpandVolumeRequest;
import berth.localcsi.mount.VolumeMounter;
import berth.localcsi.request.RequestFields;
import berth.localcsi.request.SizeRange;
import berth.localcsi.store.Store;
import java.io.IOException;

/** Makes the capacity that the controller has added usable on one node. */
record NodeExpander(String node, Store store, VolumeMounter mounter) {
    long expand(NodeExpandVolumeRequest request) throws IOException {
        String id = RequestFields.required(request.getVolumeId(), "volume_id");
        String given = RequestFields.required(request.getVolumePath(), "volume_path");
        SizeRange size = SizeRange.of(request.getCapacityRange());
        return store.volumes().locked(id, volume -> {
            VolumePath at = VolumePath.find(volume, given, node, store.root(), mounter);
            long bytes = volume.record().content().bytes();
            if (bytes < size.required()) {
                throw outOfRange(id + " has " + bytes + " bytes. Call ControllerExpandVolume first.");
            }
            if (!at.strategy().staged(at.staging())) {
                throw precondition(id + " is no longer staged. Call NodeStageVolume first.");
            }
            at.strategy().grow(at.staging());
            return bytes;
        });
    }
}
