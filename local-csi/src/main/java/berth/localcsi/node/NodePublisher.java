package berth.localcsi.node;

import static berth.localcsi.request.Refusals.alreadyExists;
import static berth.localcsi.request.Refusals.invalid;
import static berth.localcsi.request.Refusals.precondition;

import berth.csi.v1.NodePublishVolumeRequest;
import berth.csi.v1.NodeUnpublishVolumeRequest;
import berth.csi.v1.VolumeCapability.AccessMode.Mode;
import berth.localcsi.mount.HostSupport;
import berth.localcsi.mount.MountStrategy;
import berth.localcsi.mount.VolumeMounter;
import berth.localcsi.request.Access;
import berth.localcsi.request.RequestFields;
import berth.localcsi.store.AttachmentRecord;
import berth.localcsi.store.Staging;
import berth.localcsi.store.Store;
import berth.localcsi.store.StoreEntry;
import berth.localcsi.store.VolumeRecord;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Publishes staged volumes at targets on one node. */
record NodePublisher(String node, Store store, HostSupport support, VolumeMounter mounter) {
    void publish(NodePublishVolumeRequest request) throws IOException {
        String id = RequestFields.required(request.getVolumeId(), "volume_id");
        Path path = store.root().mountPath(request.getTargetPath(), "target_path");
        Access access = Access.of(request.getVolumeCapability());
        Staging.Target target = new Staging.Target(access, request.getReadonly() || access.forbidsWrites());
        store.volumes().change(id, volume -> {
            support.require(volume.record().content().backing(), access);
            Staging staging = requireStaged(volume, request.getStagingTargetPath());
            requireFits(volume.record(), staging, path, target);
            MountStrategy strategy = mounter.of(volume, staging);
            requireRoom(id, staging, strategy.liveTargets(staging), path, target);
            if (!target.readOnly()) {
                requireNoOtherWriter(volume);
            }
            volume.save(volume.record().withStaging(node, staging.with(path, target)));
            try {
                strategy.publish(staging, path, target);
            } catch (StatusRuntimeException refusal) {
                // Someone else's file or mount is at the path. Forget the target, so that no unpublish removes it.
                volume.save(volume.record().withStaging(node, staging));
                throw refusal;
            }
        });
    }

    void unpublish(NodeUnpublishVolumeRequest request) throws IOException {
        String id = RequestFields.required(request.getVolumeId(), "volume_id");
        Path path = store.root().mountPath(request.getTargetPath(), "target_path");
        store.volumes().change(id, volume -> {
            Staging staging = volume.record().stagingOn(node).orElse(null);
            if (staging != null && staging.targets().containsKey(path.toString())) {
                mounter.of(volume, staging).unpublish(path);
                volume.save(volume.record().withStaging(node, staging.with(path, null)));
            }
        });
    }

    private Staging requireStaged(StoreEntry<VolumeRecord> volume, String stagingPath) throws IOException {
        if (stagingPath.isEmpty()) {
            throw precondition("staging_target_path is required, since this driver stages volumes.");
        }
        Path path = store.root().mountPath(stagingPath, "staging_target_path");
        Staging staging = volume.record().stagingOn(node).orElse(null);
        if (staging == null
                || !staging.folder().equals(path)
                || !mounter.of(volume, staging).staged(staging)) {
            throw precondition(volume.id() + " is not staged at " + path + ". Call NodeStageVolume first.");
        }
        return staging;
    }

    private void requireFits(VolumeRecord volume, Staging staging, Path path, Staging.Target target) {
        if (staging.access().block() != target.access().block()) {
            throw precondition(volume.id() + " is staged as " + staging.access().describe() + ".");
        }
        if (path.startsWith(staging.folder()) || staging.folder().startsWith(path)) {
            throw invalid("target_path and staging_target_path must not lie one in the other.");
        }
        if (!Files.isDirectory(Objects.requireNonNull(path.getParent()))) {
            throw precondition("The parent of target_path " + path + " is not a directory. Create it first.");
        }
        if (staging.linked() && (target.readOnly() || !target.access().flags().isEmpty())) {
            throw HostSupport.needsMounts(target.readOnly() ? "Read-only access" : "A mount flag");
        }
        if (!target.readOnly()
                && Objects.requireNonNull(volume.nodes().get(node)).readOnly()) {
            throw precondition(volume.id() + " is published to " + node + " read-only, so no target can be writable.");
        }
    }

    private static void requireRoom(String id, Staging staging, List<String> live, Path path, Staging.Target wanted) {
        for (String other : live) {
            Staging.Target held = Objects.requireNonNull(staging.targets().get(other));
            if (other.equals(path.toString())) {
                if (!held.equals(wanted)) {
                    throw alreadyExists(id + " is published at " + path + " with other settings. Unpublish it first.");
                }
            } else if (!held.access().manyTargets() || !wanted.access().manyTargets()) {
                throw precondition(id + " is published at " + other + " as "
                        + held.access().describe() + ". Unpublish it there first.");
            }
        }
    }

    private void requireNoOtherWriter(StoreEntry<VolumeRecord> volume) throws IOException {
        for (Map.Entry<String, AttachmentRecord> other : volume.record().nodes().entrySet()) {
            Staging staging = other.getValue().staging();
            if (other.getKey().equals(node)
                    || staging == null
                    || other.getValue().access().mode() != Mode.MULTI_NODE_SINGLE_WRITER) {
                continue;
            }
            for (String path : mounter.of(volume, staging).liveTargets(staging)) {
                if (!Objects.requireNonNull(staging.targets().get(path)).readOnly()) {
                    throw precondition(volume.id() + " already has its one writer, on " + other.getKey() + ".");
                }
            }
        }
    }
}
