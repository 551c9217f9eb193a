package berth.activities.host;

import com.google.common.base.CharMatcher;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A process that uses a volume. {@code use} completes the sentence "It ...". */
public record Workload(int pid, String use) {
    private static final Pattern CONTAINER = Pattern.compile("[/-]([0-9a-f]{12})[0-9a-f]{52}\\b");
    private static final Pattern UNIT = Pattern.compile("/([^/\\n]+\\.service)\\b");
    private static final int MOST_NAMED = 3;

    public static String describe(List<Workload> workloads) {
        String named =
                workloads.stream().limit(MOST_NAMED).map(Workload::describe).collect(Collectors.joining("; "));
        String more = workloads.size() > MOST_NAMED ? "; and so do " + (workloads.size() - MOST_NAMED) + " more" : "";
        return CharMatcher.javaIsoControl().replaceFrom(named, ' ') + more
                + ". The detach goes on once nothing uses it.";
    }

    /** The container or unit in a process's {@code cgroup} file, as words that follow its name. */
    static String groupIn(String cgroup) {
        return CONTAINER
                .matcher(cgroup)
                .results()
                .map(found -> " of container " + found.group(1))
                .findFirst()
                .or(() -> UNIT.matcher(cgroup)
                        .results()
                        .map(found -> " of unit " + found.group(1))
                        .reduce((outer, inner) -> inner))
                .orElse("");
    }

    private String describe() {
        ProcessFiles process = new ProcessFiles(pid);
        return "process %d (%s)%s %s"
                .formatted(pid, process.read("comm").strip(), groupIn(process.read("cgroup")), use);
    }
}
