package berth.localcsi.store;

import berth.csi.v1.Volume;
import berth.localcsi.request.Ownership;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A volume as it is stored.
 *
 * @param sourceId the snapshot or volume that it was copied from, or empty
 * @param nodes by CSI node ID
 */
public record VolumeRecord(
        String id,
        String name,
        String sourceId,
        Content content,
        Ownership ownership,
        Map<String, AttachmentRecord> nodes)
        implements StoredRecord {
    public VolumeRecord {
        nodes = Collections.unmodifiableMap(new TreeMap<>(nodes));
    }

    public VolumeRecord with(Content changed) {
        return new VolumeRecord(id, name, sourceId, changed, ownership, nodes);
    }

    public VolumeRecord with(Ownership changed) {
        return new VolumeRecord(id, name, sourceId, content, changed, nodes);
    }

    public VolumeRecord with(String node, @Nullable AttachmentRecord attachment) {
        Map<String, AttachmentRecord> changed = new TreeMap<>(nodes);
        changed.compute(node, (key, old) -> attachment);
        return new VolumeRecord(id, name, sourceId, content, ownership, changed);
    }

    public VolumeRecord withStaging(String node, @Nullable Staging staging) {
        AttachmentRecord attachment = Objects.requireNonNull(nodes.get(node));
        return with(node, new AttachmentRecord(attachment.access(), attachment.readOnly(), staging));
    }

    public Optional<Staging> stagingOn(String node) {
        return Optional.ofNullable(nodes.get(node)).map(AttachmentRecord::staging);
    }

    public List<Staging> stagings() {
        return nodes.keySet().stream().flatMap(node -> stagingOn(node).stream()).toList();
    }

    public Volume toCsi() {
        Volume.Builder volume = Volume.newBuilder()
                .setVolumeId(id)
                .setCapacityBytes(content.bytes())
                .putVolumeContext("backing", content.backing().label());
        if (sourceId.startsWith(Store.SNAPSHOT)) {
            volume.getContentSourceBuilder().getSnapshotBuilder().setSnapshotId(sourceId);
        } else if (!sourceId.isEmpty()) {
            volume.getContentSourceBuilder().getVolumeBuilder().setVolumeId(sourceId);
        }
        return volume.build();
    }
}
