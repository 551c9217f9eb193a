package berth.activities.node;

import berth.core.volume.Inspection;
import berth.core.volume.Mounts;
import berth.workflows.api.HostActivities;

/** What this host can tell with no plugin's help. */
public final class HostCalls implements HostActivities {
    private final DataFolder folder;

    public HostCalls(DataFolder folder) {
        this.folder = folder;
    }

    @Override
    public Mounts inspect(Inspection target) {
        VolumePaths paths = folder.of(target.site());
        MountTable table = paths.mounts();
        return new Mounts(paths.targetMounted(table, target.target()), paths.stageMounted(table));
    }
}
