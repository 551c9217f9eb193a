package berth.client.plugin.install.systemd;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Talks to the host's systemd. */
public final class Systemctl {
    private final Function<List<String>, HostCommand> runner;

    public Systemctl(Function<List<String>, HostCommand> runner) {
        this.runner = runner;
    }

    /**
     * What systemd knows of a unit.
     *
     * @param file empty if there is no such unit
     * @param process the ID of its main process, which is 0 while it has none
     */
    public record State(String file, String process, String exitStatus) {
        public boolean isRunning() {
            return !process.equals("0");
        }
    }

    public State state(String unit) {
        Map<String, String> properties = run("show", "--property=FragmentPath,MainPID,ExecMainStatus", unit)
                .lines()
                .map(line -> line.split("=", 2))
                .filter(pair -> pair.length == 2)
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        return new State(
                properties.getOrDefault("FragmentPath", ""),
                properties.getOrDefault("MainPID", "0"),
                properties.getOrDefault("ExecMainStatus", "unknown"));
    }

    String run(String... args) {
        List<String> words = new ArrayList<>(List.of("systemctl"));
        words.addAll(List.of(args));
        return runner.apply(words).succeeded();
    }
}
