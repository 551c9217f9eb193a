package berth.activities.node;

import berth.activities.host.MountEntry;
import berth.workflows.activity.HostActivities;
import berth.workflows.step.MountStatus;
import berth.workflows.step.NodeTarget;
import java.util.NavigableMap;

/** Answers questions about this host without calling a plugin. */
public final class LinuxHostActivities implements HostActivities {
    private final NodeHost host;

    public LinuxHostActivities(NodeHost host) {
        this.host = host;
    }

    @Override
    public MountStatus inspect(NodeTarget target) {
        VolumePaths paths = host.folder().of(target.site());
        NavigableMap<String, MountEntry> mounts = paths.mounts();
        // Other targets of the volume keep it on the host, whatever becomes of this one.
        boolean last = host.held()
                .of(target.site().volume())
                .filter(held -> !held.without(target.target()).targets().isEmpty())
                .isEmpty();
        return new MountStatus(
                paths.targetMount(mounts, target.target()).isPresent(),
                paths.stageMount(mounts).isPresent(),
                last
                        ? host.workloads()
                                .users(target.site().volume(), target.target())
                                .orElse(null)
                        : null);
    }
}
