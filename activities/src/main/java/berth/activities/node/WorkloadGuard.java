package berth.activities.node;

import berth.activities.host.BlockDevices;
import berth.activities.host.MountEntry;
import berth.activities.host.MountTable;
import berth.activities.host.Workload;
import berth.activities.host.WorkloadSearch;
import berth.model.id.AttachmentName;
import berth.model.id.NodeId;
import berth.model.id.VolumeId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps a volume on this host for as long as a process uses it, and tells its workflow when none does. */
public final class WorkloadGuard {
    private static final Pattern BERTH_PATH = Pattern.compile("(.*)/volumes/[^/]+/(stage|at)(/.*)?");

    private final DataFolder folder;
    private final HeldVolumes held;
    private final Supplier<Set<Integer>> drivers;
    private final Map<VolumeId, Awaited> awaited = new ConcurrentHashMap<>();

    private record Awaited(List<MountEntry> mounts, List<Integer> pids) {}

    /** {@code drivers} gives the process IDs of the plugins. */
    public WorkloadGuard(DataFolder folder, HeldVolumes held, Supplier<Set<Integer>> drivers) {
        this.folder = folder;
        this.held = held;
        this.drivers = drivers;
    }

    public Optional<String> warning(NodeId node) {
        return WorkloadSearch.blindness(drivers.get())
                .map(why ->
                        "The worker of node %s cannot see the host's processes, since %s. A detach there may not wait for a workload. Run it as root, in the host's PID namespace."
                                .formatted(node, why));
    }

    /** {@code wake} hears of each volume whose workloads, as they were last found, are gone. */
    public void check(Consumer<VolumeId> wake) {
        awaited.forEach((volume, last) -> {
            if (search(volume, last.mounts()).among(last.pids()).isEmpty()) {
                wake.accept(volume);
                awaited.remove(volume, last);
            }
        });
    }

    /** Names the processes that use the volume, if any do. */
    Optional<String> users(VolumeId volume, @Nullable AttachmentName target) {
        List<MountEntry> mounts = mountsOf(volume, target);
        List<Workload> found =
                mounts.isEmpty() ? List.of() : search(volume, mounts).inAllProcesses();
        if (found.isEmpty()) {
            return Optional.empty();
        }
        awaited.put(
                volume, new Awaited(mounts, found.stream().map(Workload::pid).toList()));
        return Optional.of(Workload.describe(found));
    }

    /** A target may be a file system of its own, which its users keep after the unpublish. The last detach must know. */
    void remember(VolumeId volume, AttachmentName name) {
        held.of(volume)
                .ifPresent(record -> record.target(name)
                        .map(HeldVolume.Target::mount)
                        .filter(mount -> recorded(record.without(name)).noneMatch(other -> other.contains(mount)))
                        .filter(mount ->
                                !search(volume, List.of(mount)).inAllProcesses().isEmpty())
                        .ifPresent(mount -> held.put(
                                record.withLeftInUse(Stream.concat(record.leftInUse().stream(), Stream.of(mount))
                                        .toList()))));
    }

    private List<MountEntry> mountsOf(VolumeId volume, @Nullable AttachmentName target) {
        VolumePaths paths = folder.of(volume);
        Optional<HeldVolume> record = held.of(volume);
        List<MountEntry> mounts =
                new ArrayList<>(record.stream().flatMap(WorkloadGuard::recorded).toList());
        Optional<HeldVolume.Target> made =
                record.flatMap(each -> target == null ? Optional.empty() : each.target(target));
        if (made.isEmpty()) {
            // 0.1.0 made it, or the step that made it failed.
            mounts.addAll(paths.mounts().values());
        }
        if (target != null
                && made.filter(each -> each.block() || each.mount() == null).isPresent()) {
            Path path = paths.target(target);
            BlockDevices.mountOf(path).or(() -> linkedFolder(path)).ifPresent(mounts::add);
        }
        return mounts;
    }

    private static Optional<MountEntry> linkedFolder(Path link) {
        try {
            Path real = link.toRealPath();
            return Files.isSymbolicLink(link)
                    ? MountTable.read().containing(real).map(mount -> mount.boundFrom(real.toString()))
                    : Optional.empty();
        } catch (IOException dangling) {
            return Optional.empty();
        }
    }

    private static Stream<MountEntry> recorded(HeldVolume record) {
        return Stream.of(
                        Stream.ofNullable(record.stage()),
                        record.targets().stream().flatMap(each -> Stream.ofNullable(each.mount())),
                        record.leftInUse().stream())
                .flatMap(each -> each);
    }

    private WorkloadSearch search(VolumeId volume, List<MountEntry> mounts) {
        VolumePaths paths = folder.of(volume);
        return new WorkloadSearch(mounts, point -> !paths.contains(point) && isInADataFolder(point), drivers.get());
    }

    private boolean isInADataFolder(String point) {
        Matcher path = BERTH_PATH.matcher(point);
        return folder.contains(point) || (path.matches() && DataFolder.isOne(Path.of(path.group(1))));
    }
}
