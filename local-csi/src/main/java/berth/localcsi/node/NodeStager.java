package berth.localcsi.node;

import static berth.localcsi.request.Refusals.alreadyExists;
import static berth.localcsi.request.Refusals.precondition;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import berth.csi.v1.NodeStageVolumeRequest;
import berth.csi.v1.NodeUnstageVolumeRequest;
import berth.localcsi.mount.HostSupport;
import berth.localcsi.mount.MountStrategy;
import berth.localcsi.mount.VolumeMounter;
import berth.localcsi.os.MountGroup;
import berth.localcsi.request.Access;
import berth.localcsi.request.Ownership;
import berth.localcsi.request.RequestFields;
import berth.localcsi.store.AttachmentRecord;
import berth.localcsi.store.DataCondition;
import berth.localcsi.store.Staging;
import berth.localcsi.store.Store;
import berth.localcsi.store.StoreEntry;
import berth.localcsi.store.VolumeRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.GroupPrincipal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stages volumes on one node. */
record NodeStager(String node, Store store, HostSupport support, VolumeMounter mounter) {
    private static final Logger LOG = LoggerFactory.getLogger(NodeStager.class);

    void stage(NodeStageVolumeRequest request) throws IOException {
        String id = RequestFields.required(request.getVolumeId(), "volume_id");
        Path path = store.root().mountPath(request.getStagingTargetPath(), "staging_target_path");
        Access access = Access.of(request.getVolumeCapability());
        store.volumes().change(id, volume -> {
            requireAttached(volume, access);
            support.require(volume.record().content().backing(), access);
            DataCondition.requireData(volume);
            if (!Files.isDirectory(path, NOFOLLOW_LINKS)) {
                throw precondition("staging_target_path " + path + " is not a directory. Create it first.");
            }
            Staging staging = reconcile(volume, new Staging(path.toString(), access, !support.canMount(), Map.of()));
            MountStrategy strategy = mounter.of(volume, staging);
            boolean first = volume.record().stagingOn(node).isEmpty();
            volume.save(volume.record().withStaging(node, staging));
            try {
                strategy.stage(staging);
                Optional<Path> top = strategy.top(staging);
                if (top.isPresent()) {
                    applyOwnership(volume, staging, strategy, top.get());
                }
            } catch (IOException | RuntimeException e) {
                if (first) {
                    rollBack(volume, staging);
                }
                throw e;
            }
        });
    }

    void unstage(NodeUnstageVolumeRequest request) throws IOException {
        String id = RequestFields.required(request.getVolumeId(), "volume_id");
        Path path = store.root().mountPath(request.getStagingTargetPath(), "staging_target_path");
        store.volumes().change(id, volume -> {
            Staging staging = volume.record().stagingOn(node).orElse(null);
            if (staging != null && staging.folder().equals(path)) {
                List<String> live = mounter.of(volume, staging).liveTargets(staging);
                if (!live.isEmpty()) {
                    throw precondition(
                            id + " is still published at " + live.get(0) + ". Call NodeUnpublishVolume first.");
                }
                mounter.tearDown(volume, node, staging);
            }
        });
    }

    private void requireAttached(StoreEntry<VolumeRecord> volume, Access access) {
        AttachmentRecord attachment = volume.record().nodes().get(node);
        if (attachment == null) {
            throw precondition(volume.id() + " is not published to " + node + ". Call ControllerPublishVolume first.");
        }
        if (attachment.access().block() != access.block()) {
            throw precondition(volume.id() + " is published to " + node + " as "
                    + attachment.access().describe() + ".");
        }
    }

    /** A repeat keeps the stored targets. A different request may replace a staging only if nothing is left of it. */
    private Staging reconcile(StoreEntry<VolumeRecord> volume, Staging wanted) throws IOException {
        Staging stored = volume.record().stagingOn(node).orElse(null);
        if (stored == null) {
            return wanted;
        }
        boolean samePath = stored.path().equals(wanted.path());
        boolean same = samePath && stored.access().equals(wanted.access());
        if (same && (stored.linked() || support.canMount())) {
            return stored;
        }
        MountStrategy strategy = mounter.of(volume, stored);
        if (strategy.staged(stored) || !strategy.liveTargets(stored).isEmpty()) {
            String message = volume.id() + " is staged at " + stored.path() + " with other settings. Unstage it first.";
            throw samePath ? alreadyExists(message) : precondition(message);
        }
        mounter.tearDown(volume, node, stored);
        return wanted;
    }

    private void applyOwnership(StoreEntry<VolumeRecord> volume, Staging staging, MountStrategy strategy, Path top)
            throws IOException {
        Ownership ownership = volume.record().ownership();
        if (staging.access().group().isEmpty()) {
            ownership.applyTo(top);
            return;
        }
        new Ownership(ownership.uid(), null, ownership.mode()).applyTo(top);
        GroupPrincipal group = MountGroup.resolve(staging.access().group());
        boolean alone = volume.record().stagings().size() == 1
                && strategy.liveTargets(staging).isEmpty();
        if (alone && !MountGroup.has(top, group)) {
            MountGroup.grantTree(top, group);
        } else {
            MountGroup.grantDirectory(top, group);
        }
    }

    /** Undoes a failed first stage, since the caller may assume that nothing was done and never unstage. */
    private void rollBack(StoreEntry<VolumeRecord> volume, Staging staging) {
        try {
            mounter.tearDown(volume, node, staging);
        } catch (IOException | RuntimeException e) {
            LOG.warn("Could not undo the failed staging of {}: {}", volume.id(), e.getMessage());
        }
    }
}
