package berth.model.report;

import berth.model.id.CsiNodeId;
import berth.model.id.ExternalSnapshotId;
import berth.model.id.PluginName;
import berth.model.id.VolumeId;
import java.util.List;

/**
 * How one plugin's storage differs from what berth knows.
 *
 * @param volumes those that berth does not know
 * @param snapshots likewise
 * @param missing berth's volumes that the storage does not list
 * @param unknownHosts where it lists berth's volumes as attached, on hosts that are none of berth's nodes
 * @param warnings what could not be compared
 */
public record StorageInventory(
        PluginName plugin,
        List<ForeignVolume> volumes,
        List<Snapshot> snapshots,
        List<VolumeId> missing,
        List<UnknownHost> unknownHosts,
        List<String> warnings) {
    public record Snapshot(ExternalSnapshotId externalId, String source, long sizeBytes) {}

    public record UnknownHost(VolumeId volume, CsiNodeId csiNodeId) {}

    public static StorageInventory unread(PluginName plugin, String why) {
        return new StorageInventory(plugin, List.of(), List.of(), List.of(), List.of(), List.of(why));
    }
}
