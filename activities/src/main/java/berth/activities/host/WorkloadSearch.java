package berth.activities.host;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One search for the processes that use a volume: by a mount of it in their own mount namespace, or by a file, mapping
 * or working folder in any mount of it.
 */
public final class WorkloadSearch {
    private static final ProcessFiles SELF =
            new ProcessFiles((int) ProcessHandle.current().pid());
    private static final ProcessFiles INIT = new ProcessFiles(1);
    private static final Pattern MOUNT_ID = Pattern.compile("mnt_id:\\s*(\\d+)");

    private static final Pattern CAPABILITIES = Pattern.compile("CapEff:\\s*(\\p{XDigit}+)");
    private static final int CAP_SYS_PTRACE = 19;

    private final List<MountEntry> volume;
    private final Predicate<String> belongsToOthers;
    private final Set<Integer> drivers;
    private final String ownNamespace = SELF.mountNamespace();
    private final Map<String, Namespace> namespaces = new HashMap<>();
    private final Namespace own;

    /** The mounts that have been taken out of the table. A process can still have files open in one. */
    private final Set<Integer> detached;

    /** A mount namespace, and the volume's mounts in it. */
    private record Namespace(MountTable table, List<MountEntry> mounts, int firstPid) {
        Optional<MountEntry> parentOf(MountEntry mount) {
            return table.withId(mount.parent());
        }
    }

    /**
     * @param volume its mounts as they were made
     * @param belongsToOthers whether a mount point is another volume's or another node's
     * @param drivers the processes of the plugins
     */
    public WorkloadSearch(List<MountEntry> volume, Predicate<String> belongsToOthers, Set<Integer> drivers) {
        this.volume = volume;
        this.belongsToOthers = belongsToOthers;
        this.drivers = drivers;
        own = namespace(MountTable.read(), SELF.pid());
        namespaces.put(ownNamespace, own);
        detached = volume.stream()
                .map(MountEntry::id)
                .filter(id -> id != 0 && own.table().withId(id).isEmpty())
                .collect(Collectors.toSet());
    }

    /** Why this process cannot find the host's workloads, if it cannot. {@code drivers} has 0 for one that it cannot see. */
    public static Optional<String> blindness(Set<Integer> drivers) {
        if (SELF.pid() == 1 || drivers.contains(0)) {
            return Optional.of("it has a PID namespace of its own");
        }
        boolean mayRead = CAPABILITIES
                .matcher(SELF.read("status"))
                .results()
                .anyMatch(found -> new BigInteger(found.group(1), 16).testBit(CAP_SYS_PTRACE));
        return mayRead ? Optional.empty() : Optional.of("it may not read the processes of other users");
    }

    public List<Workload> inAllProcesses() {
        return among(ProcessFiles.allPids());
    }

    public List<Workload> among(List<Integer> pids) {
        // A driver in a container may keep mounts of its own. Process 1 is the driver only where it made the socket.
        Set<String> ofDrivers = drivers.stream()
                .filter(pid -> pid > 1)
                .map(pid -> new ProcessFiles(pid).mountNamespace())
                .collect(Collectors.toCollection(HashSet::new));
        ofDrivers.removeAll(List.of(ownNamespace, INIT.mountNamespace()));
        Map<ProcessFiles, Namespace> suspects = new LinkedHashMap<>();
        List<String> names = pids.parallelStream()
                .map(pid -> new ProcessFiles(pid).mountNamespace())
                .toList();
        for (int i = 0; i < pids.size(); i++) {
            int pid = pids.get(i);
            ProcessFiles process = new ProcessFiles(pid);
            String name = names.get(i);
            if (!name.isEmpty() && pid != SELF.pid() && !drivers.contains(pid) && !ofDrivers.contains(name)) {
                Namespace namespace = namespaces.computeIfAbsent(name, unused -> read(process));
                if (namespace != null && (!namespace.mounts().isEmpty() || !detached.isEmpty() || isDevice())) {
                    suspects.put(process, namespace);
                }
            }
        }
        Stream<Workload> byFile = List.copyOf(suspects.entrySet()).parallelStream()
                .flatMap(each ->
                        fileUse(each.getKey(), each.getValue())
                                .map(use -> new Workload(each.getKey().pid(), use))
                                .stream());
        Map<Integer, Workload> found = new TreeMap<>();
        byFile.toList().forEach(workload -> found.put(workload.pid(), workload));
        byMount().forEach(workload -> found.put(workload.pid(), workload));
        return List.copyOf(found.values());
    }

    /** Absent if the process has just ended, so that the next one in its namespace is read. */
    private @Nullable Namespace read(ProcessFiles process) {
        String mountinfo = process.read("mountinfo");
        return mountinfo.isEmpty() ? null : namespace(new MountTable(mountinfo), process.pid());
    }

    private Namespace namespace(MountTable table, int pid) {
        Stream<MountEntry> mounts = volume.stream()
                .flatMap(made -> table.onDevice(made.device()).stream().filter(made::contains))
                .filter(mount -> !belongsToOthers.test(mount.point()));
        // A target that is a link has no mount, so its files are found by the folder that it leads to.
        Stream<MountEntry> linked = volume.stream().filter(made -> pid == SELF.pid() && made.id() == 0);
        return new Namespace(table, Stream.concat(mounts, linked).distinct().toList(), pid);
    }

    private List<Workload> byMount() {
        Set<String> reached = groupsReachedByUnmounts();
        return namespaces.values().stream()
                .filter(namespace -> namespace.firstPid() != SELF.pid())
                .flatMap(namespace -> namespace.mounts().stream()
                        .filter(mount -> !goesWithOurs(namespace, mount, reached))
                        .limit(1)
                        .map(mount -> new Workload(namespace.firstPid(), "has a mount of it at " + mount.point())))
                .toList();
    }

    /** An unmount is repeated on the same folder of each mount that is a peer or a slave of its parent. */
    private boolean goesWithOurs(Namespace namespace, MountEntry mount, Set<String> reached) {
        return namespace
                .parentOf(mount)
                .filter(parent -> reached.contains(parent.peerGroup()) || reached.contains(parent.master()))
                .filter(parent -> own.mounts().stream()
                        .anyMatch(ours -> own.parentOf(ours)
                                .filter(ourParent -> ourParent.device().equals(parent.device())
                                        && ourParent.rootOf(ours.point()).equals(parent.rootOf(mount.point())))
                                .isPresent()))
                .isPresent();
    }

    private Set<String> groupsReachedByUnmounts() {
        Set<String> reached = new HashSet<>();
        own.mounts().stream()
                .flatMap(mount -> own.parentOf(mount).stream())
                .flatMap(parent -> Stream.of(parent.peerGroup(), parent.master()))
                .filter(Objects::nonNull)
                .forEach(reached::add);
        List<MountEntry> parents = namespaces.values().stream()
                .flatMap(namespace -> namespace.mounts().stream().flatMap(mount -> namespace.parentOf(mount).stream()))
                .filter(parent -> parent.peerGroup() != null)
                .toList();
        boolean grew = true;
        while (grew) {
            grew = reached.addAll(parents.stream()
                    .filter(parent -> reached.contains(parent.master()))
                    .map(MountEntry::peerGroup)
                    .toList());
        }
        return reached;
    }

    private Optional<String> fileUse(ProcessFiles process, Namespace namespace) {
        if (isIn(namespace, process.link("cwd"))) {
            return Optional.of("has its working folder in it");
        }
        List<String> descriptors = process.descriptors();
        for (String descriptor : descriptors) {
            String path = process.link("fd/" + descriptor);
            if (isIn(namespace, path)
                    || isTheDevice(process, descriptor, path)
                    || isDetached(process, namespace, descriptor, path)) {
                return Optional.of("has " + path + " open");
            }
        }
        String maps = process.read("maps");
        return namespace.mounts().stream().anyMatch(mount -> maps.contains(" " + mount.point() + "/"))
                ? Optional.of("has a file of it mapped")
                : Optional.empty();
    }

    private static boolean isIn(Namespace namespace, String path) {
        for (MountEntry mount : namespace.mounts()) {
            if (MountEntry.isAtOrBelow(path, mount.point())) {
                return true;
            }
        }
        return false;
    }

    private boolean isDevice() {
        return volume.stream().anyMatch(made -> made.type().isEmpty());
    }

    /** A container is given a block volume as a device node of its own, with no mount. */
    private boolean isTheDevice(ProcessFiles process, String descriptor, String path) {
        return path.startsWith("/dev/")
                && isDevice()
                && volume.stream().map(MountEntry::device).toList().contains(process.deviceOf(descriptor));
    }

    private boolean isDetached(ProcessFiles process, Namespace namespace, String descriptor, String path) {
        if (detached.isEmpty() || !path.startsWith("/") || path.startsWith("/memfd:")) {
            return false;
        }
        // A mount's ID is used again once nothing holds the mount.
        return MOUNT_ID.matcher(process.read("fdinfo/" + descriptor))
                .results()
                .map(found -> Integer.valueOf(found.group(1)))
                .anyMatch(id ->
                        detached.contains(id) && namespace.table().withId(id).isEmpty());
    }
}
