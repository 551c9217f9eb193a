package berth.activities.host;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** One mount point as each mount namespace has it, by a process in that namespace. */
public record MountCopies(Map<Integer, MountEntry> byPid) {
    public static MountCopies of(MountEntry mount) {
        Set<String> namespaces = new HashSet<>();
        Map<Integer, MountEntry> copies = new TreeMap<>();
        for (int pid : ProcessFiles.allPids()) {
            ProcessFiles process = new ProcessFiles(pid);
            if (namespaces.add(process.mountNamespace())) {
                MountEntry copy = new MountTable(process.read("mountinfo"))
                        .under(Path.of(mount.point()))
                        .get(mount.point());
                if (copy != null && copy.showsSameAs(mount)) {
                    copies.put(pid, copy);
                }
            }
        }
        return new MountCopies(copies);
    }

    public boolean anyReadOnly() {
        return byPid.values().stream().anyMatch(MountEntry::readOnly);
    }

    public List<Integer> writableIn() {
        return byPid.entrySet().stream()
                .filter(copy -> !copy.getValue().readOnly())
                .map(Map.Entry::getKey)
                .toList();
    }
}
