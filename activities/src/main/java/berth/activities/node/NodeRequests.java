package berth.activities.node;

import berth.activities.call.CsiMessages;
import berth.activities.secret.ResolvedSecrets;
import berth.csi.v1.NodeExpandVolumeRequest;
import berth.csi.v1.NodeGetVolumeStatsRequest;
import berth.csi.v1.NodePublishVolumeRequest;
import berth.csi.v1.NodeStageVolumeRequest;
import berth.csi.v1.NodeUnpublishVolumeRequest;
import berth.csi.v1.NodeUnstageVolumeRequest;
import berth.model.csi.Fingerprint;
import berth.model.id.AttachmentName;
import berth.workflows.step.Call;
import berth.workflows.step.VolumeOnNode;

/** The requests of the Node service. */
final class NodeRequests {
    private NodeRequests() {}

    static NodeStageVolumeRequest stage(
            Call.NodePublish call, VolumePaths paths, ResolvedSecrets resolved, Fingerprint driver) {
        return NodeStageVolumeRequest.newBuilder()
                .setVolumeId(call.site().externalId().value())
                .setStagingTargetPath(paths.stage().toString())
                .setVolumeCapability(
                        CsiMessages.capability(call.capability(), call.site().mount(), resolved, driver))
                .putAllVolumeContext(call.volumeContext())
                .putAllPublishContext(call.publishContext())
                .putAllSecrets(resolved.secrets())
                .build();
    }

    static NodePublishVolumeRequest publish(
            Call.NodePublish call, VolumePaths paths, ResolvedSecrets resolved, Fingerprint driver) {
        return NodePublishVolumeRequest.newBuilder()
                .setVolumeId(call.site().externalId().value())
                .setStagingTargetPath(stagingPath(call.site(), paths))
                .setTargetPath(paths.target(call.target()).toString())
                .setVolumeCapability(
                        CsiMessages.capability(call.capability(), call.site().mount(), resolved, driver))
                .setReadonly(call.readOnly())
                .putAllVolumeContext(call.volumeContext())
                .putAllPublishContext(call.publishContext())
                .putAllSecrets(resolved.secrets())
                .build();
    }

    static NodeExpandVolumeRequest expand(
            Call.NodeExpand call, VolumePaths paths, ResolvedSecrets resolved, Fingerprint driver) {
        return NodeExpandVolumeRequest.newBuilder()
                .setVolumeId(call.site().externalId().value())
                .setVolumePath(paths.target(call.target()).toString())
                .setStagingTargetPath(stagingPath(call.site(), paths))
                .setCapacityRange(CsiMessages.range(call.capacity()))
                .setVolumeCapability(
                        CsiMessages.capability(call.capability(), call.site().mount(), resolved, driver))
                .putAllSecrets(resolved.secrets())
                .build();
    }

    static NodeUnpublishVolumeRequest unpublish(VolumeOnNode site, AttachmentName target, VolumePaths paths) {
        return NodeUnpublishVolumeRequest.newBuilder()
                .setVolumeId(site.externalId().value())
                .setTargetPath(paths.target(target).toString())
                .build();
    }

    static NodeUnstageVolumeRequest unstage(VolumeOnNode site, VolumePaths paths) {
        return NodeUnstageVolumeRequest.newBuilder()
                .setVolumeId(site.externalId().value())
                .setStagingTargetPath(paths.stage().toString())
                .build();
    }

    static NodeGetVolumeStatsRequest stats(VolumeOnNode site, AttachmentName target, VolumePaths paths) {
        return NodeGetVolumeStatsRequest.newBuilder()
                .setVolumeId(site.externalId().value())
                .setVolumePath(paths.target(target).toString())
                .setStagingTargetPath(stagingPath(site, paths))
                .build();
    }

    private static String stagingPath(VolumeOnNode site, VolumePaths paths) {
        return site.staged() ? paths.stage().toString() : "";
    }
}
