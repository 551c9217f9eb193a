package berth.activities.node;

import berth.workflows.activity.HostActivities;
import berth.workflows.step.MountStatus;
import berth.workflows.step.NodeTarget;

/** Answers questions about this host from its mount table, without calling a plugin. */
public final class LinuxHostActivities implements HostActivities {
    private final DataFolder folder;

    public LinuxHostActivities(DataFolder folder) {
        this.folder = folder;
    }

    @Override
    public MountStatus inspect(NodeTarget target) {
        VolumePaths paths = folder.of(target.site());
        FolderMountTable table = paths.mounts();
        return new MountStatus(paths.targetMounted(table, target.target()), paths.stageMounted(table));
    }
}
