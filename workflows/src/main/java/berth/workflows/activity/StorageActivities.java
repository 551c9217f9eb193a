package berth.workflows.activity;

import berth.model.csi.Segments;
import berth.model.id.CsiNodeId;
import berth.model.id.ExternalSnapshotId;
import berth.model.id.VolumeId;
import berth.model.report.ForeignSnapshot;
import berth.model.report.ForeignVolume;
import berth.model.report.StorageCapacity;
import berth.model.report.StorageInventory;
import berth.model.secret.Credentials;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Questions to one plugin's controller about the storage as a whole. Listings are compared where they are read. */
@ActivityInterface
public interface StorageActivities {
    /** A volume that the storage and the visibility store disagree on. Its workflow has the last word. */
    record Suspect(VolumeId volume, Set<CsiNodeId> attachedTo) {}

    record Comparison(List<Suspect> suspects, List<String> warnings) {}

    record CapacityQuestion(PluginRef subject, Map<String, String> parameters, Segments topology) {}

    /** At most {@code limit} volumes, in the order of their IDs, from the one after {@code after}. */
    record ForeignQuestion(
            PluginRef subject, int limit, @Nullable String after) {}

    /** The one snapshot with the ID {@code only}; or without that, as {@link ForeignQuestion}. */
    record SnapshotQuestion(
            PluginRef subject,
            Credentials credentials,
            @Nullable ExternalSnapshotId only,
            int limit,
            @Nullable String after) {}

    @ActivityMethod(name = "ListSnapshots")
    List<ForeignSnapshot> snapshots(SnapshotQuestion question);

    @ActivityMethod(name = "ListVolumes")
    Comparison compare(PluginRef subject);

    @ActivityMethod(name = "ListForeignVolumes")
    List<ForeignVolume> foreign(ForeignQuestion question);

    @ActivityMethod(name = "GetCapacity")
    StorageCapacity capacity(CapacityQuestion question);

    /** With {@code correctSizes}, a volume that is listed as larger than berth knows it is told so. */
    @ActivityMethod(name = "TakeInventory")
    StorageInventory inventory(PluginRef subject, boolean correctSizes);
}
