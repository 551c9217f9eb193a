package berth.workflows.api;

import berth.core.id.CsiNodeId;
import berth.core.id.VolumeId;
import berth.core.view.ForeignVolume;
import berth.core.view.StorageCapacity;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.util.List;
import java.util.Set;

/** Questions to one plugin's controller about the storage as a whole. Listings are compared where they are read. */
@ActivityInterface
public interface StorageActivities {
    /** A volume that the storage and the visibility store disagree on. Its workflow has the last word. */
    record Suspect(VolumeId volume, Set<CsiNodeId> attachedTo) {}

    record Comparison(List<Suspect> suspects, List<String> warnings) {}

    @ActivityMethod(name = "ListVolumes")
    Comparison compare(Inquiries.Subject subject);

    @ActivityMethod(name = "ListForeignVolumes")
    List<ForeignVolume> foreign(Inquiries.ForeignQuestion question);

    @ActivityMethod(name = "GetCapacity")
    StorageCapacity capacity(Inquiries.CapacityQuestion question);
}
