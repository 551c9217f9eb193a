package berth.activities.node;

import berth.activities.host.MountEntry;
import berth.model.id.AttachmentName;
import berth.model.id.PluginName;
import berth.workflows.step.VolumeOnNode;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What this worker has mounted of one volume, as the kernel showed it then. It is stored in the data folder.
 *
 * @param stage absent if the staging path was no mount
 * @param leftInUse targets that were unpublished while a process had them, and that nothing else here shows
 */
record HeldVolume(
        int format,
        PluginName plugin,
        VolumeOnNode site,
        @Nullable MountEntry stage,
        List<Target> targets,
        List<MountEntry> leftInUse) {
    static final int FORMAT = 1;

    /**
     * @param mountedAt absent if 0.1.0 made it
     * @param mount absent for a link or a device
     */
    record Target(
            AttachmentName name,
            @Nullable Instant mountedAt,
            @Nullable MountEntry mount,
            boolean readOnly,
            boolean block) {}

    static HeldVolume empty(PluginName plugin, VolumeOnNode site) {
        return new HeldVolume(FORMAT, plugin, site, null, List.of(), List.of());
    }

    Optional<Target> target(AttachmentName name) {
        return targets.stream().filter(each -> each.name().equals(name)).findFirst();
    }

    boolean isEmpty() {
        return stage == null && targets.isEmpty() && leftInUse.isEmpty();
    }

    HeldVolume withStage(@Nullable MountEntry mount) {
        return new HeldVolume(format, plugin, site, mount, targets, leftInUse);
    }

    HeldVolume with(Target target) {
        return new HeldVolume(
                format,
                plugin,
                site,
                stage,
                Stream.concat(without(target.name()).targets.stream(), Stream.of(target))
                        .toList(),
                leftInUse);
    }

    HeldVolume without(AttachmentName name) {
        return new HeldVolume(
                format,
                plugin,
                site,
                stage,
                targets.stream().filter(each -> !each.name().equals(name)).toList(),
                leftInUse);
    }

    HeldVolume withLeftInUse(List<MountEntry> mounts) {
        return new HeldVolume(format, plugin, site, stage, targets, mounts);
    }
}
