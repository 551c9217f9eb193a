package berth.client.docker;

import berth.model.rest.volume.VolumeJson;

/** What a Remove must know of a Create. It is on the volume itself, since the two may come from different hosts. */
final class VolumeLabels {
    static final String RECLAIM = "docker.reclaim";
    static final String CREATED_ON = "docker.created-on";

    private VolumeLabels() {}

    static boolean destroysOnRemove(VolumeJson volume) {
        return "delete".equals(volume.labels().get(RECLAIM));
    }

    static boolean wasCreatedOn(VolumeJson volume, String node) {
        return node.equals(volume.labels().get(CREATED_ON));
    }
}
