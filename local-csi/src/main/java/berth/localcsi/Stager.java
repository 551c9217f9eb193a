package berth.localcsi;

import static berth.localcsi.Refusals.alreadyExists;
import static berth.localcsi.Refusals.precondition;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import berth.csi.v1.NodeStageVolumeRequest;
import berth.csi.v1.NodeUnstageVolumeRequest;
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
record Stager(String node, Store store, Abilities abilities, Media media) {
    private static final Logger LOG = LoggerFactory.getLogger(Stager.class);

    void stage(NodeStageVolumeRequest request) throws IOException {
        String id = Fields.required(request.getVolumeId(), "volume_id");
        Path path = Fields.mountPath(request.getStagingTargetPath(), "staging_target_path", store.root());
        Access access = Access.of(request.getVolumeCapability());
        store.volumes().change(id, volume -> {
            requireAttached(volume, access);
            abilities.require(volume.record().content().backing(), access);
            Condition.requireData(volume);
            if (!Files.isDirectory(path, NOFOLLOW_LINKS)) {
                throw precondition("staging_target_path " + path + " is not a directory. Create it first.");
            }
            Staging staging = reconcile(volume, new Staging(path.toString(), access, !abilities.canMount(), Map.of()));
            Medium medium = media.of(volume, staging);
            boolean first = volume.record().stagingOn(node).isEmpty();
            volume.save(volume.record().withStaging(node, staging));
            try {
                medium.stage(staging);
                Optional<Path> top = medium.top(staging);
                if (top.isPresent()) {
                    handOver(volume, staging, medium, top.get());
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
        String id = Fields.required(request.getVolumeId(), "volume_id");
        Path path = Fields.mountPath(request.getStagingTargetPath(), "staging_target_path", store.root());
        store.volumes().change(id, volume -> {
            Staging staging = volume.record().stagingOn(node).orElse(null);
            if (staging != null && staging.folder().equals(path)) {
                List<String> live = media.of(volume, staging).liveTargets(staging);
                if (!live.isEmpty()) {
                    throw precondition(
                            id + " is still published at " + live.get(0) + ". Call NodeUnpublishVolume first.");
                }
                media.dismantle(volume, node, staging);
            }
        });
    }

    private void requireAttached(Entry<VolumeRecord> volume, Access access) {
        Attachment attachment = volume.record().nodes().get(node);
        if (attachment == null) {
            throw precondition(volume.id() + " is not published to " + node + ". Call ControllerPublishVolume first.");
        }
        if (attachment.access().block() != access.block()) {
            throw precondition(volume.id() + " is published to " + node + " as "
                    + attachment.access().describe() + ".");
        }
    }

    /** A repeat keeps the stored targets. A different request may replace a staging only if nothing is left of it. */
    private Staging reconcile(Entry<VolumeRecord> volume, Staging wanted) throws IOException {
        Staging stored = volume.record().stagingOn(node).orElse(null);
        if (stored == null) {
            return wanted;
        }
        boolean samePath = stored.path().equals(wanted.path());
        boolean same = samePath && stored.access().equals(wanted.access());
        if (same && (stored.linked() || abilities.canMount())) {
            return stored;
        }
        Medium medium = media.of(volume, stored);
        if (medium.staged(stored) || !medium.liveTargets(stored).isEmpty()) {
            String message = volume.id() + " is staged at " + stored.path() + " with other settings. Unstage it first.";
            throw samePath ? alreadyExists(message) : precondition(message);
        }
        media.dismantle(volume, node, stored);
        return wanted;
    }

    private void handOver(Entry<VolumeRecord> volume, Staging staging, Medium medium, Path top) throws IOException {
        Ownership ownership = volume.record().ownership();
        if (staging.access().group().isEmpty()) {
            ownership.applyTo(top);
            return;
        }
        new Ownership(ownership.uid(), null, ownership.mode()).applyTo(top);
        GroupPrincipal group = MountGroup.resolve(staging.access().group());
        boolean alone = volume.record().stagings().size() == 1
                && medium.liveTargets(staging).isEmpty();
        if (alone && !MountGroup.has(top, group)) {
            MountGroup.grantTree(top, group);
        } else {
            MountGroup.grantDirectory(top, group);
        }
    }

    /** A caller may take a refusal to mean that nothing was done, and never send the undo. */
    private void rollBack(Entry<VolumeRecord> volume, Staging staging) {
        try {
            media.dismantle(volume, node, staging);
        } catch (IOException | RuntimeException e) {
            LOG.warn("Could not undo the failed staging of {}: {}", volume.id(), e.getMessage());
        }
    }
}
