package berth.cli.setup;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The calls of systemctl that bring a host's units in line with its files. */
final class UnitCommands {
    private static final List<String> TEMPORAL = List.of("berth-temporal.socket", "berth-temporal.service");

    private UnitCommands() {}

    static List<List<String>> of(SetupRecord setup, List<String> optional, Set<Path> changed) {
        List<List<String>> commands = new ArrayList<>();
        commands.add(List.of("systemctl", "daemon-reload"));
        List<String> wanted = new ArrayList<>();
        if (setup.control()) {
            if (setup.access().hasOwnTemporal()) {
                wanted.addAll(TEMPORAL);
            } else {
                commands.add(command(TEMPORAL, "disable", "--now"));
            }
            wanted.addAll(List.of("berth-api.service", "berth-cluster.service", "berth-backup.timer"));
        }
        wanted.add("berth-node.service");
        wanted.addAll(optional);
        // A restart of the API can outlast the leases of "berth run", so there is none without need.
        if (changed.stream().anyMatch(file -> !file.endsWith(JoinFile.FILE))) {
            commands.add(command(servers(setup), "try-restart"));
        }
        commands.add(command(wanted, "enable", "--now"));
        return commands;
    }

    private static List<String> servers(SetupRecord setup) {
        List<String> servers = new ArrayList<>(List.of("berth-node", "berth-docker-plugin", "berth-plugin-local"));
        if (setup.control()) {
            servers.addAll(List.of("berth-cluster", "berth-api", "berth-temporal"));
        }
        return servers;
    }

    private static List<String> command(List<String> units, String... verb) {
        return Stream.of(List.of("systemctl"), List.of(verb), units)
                .flatMap(List::stream)
                .toList();
    }
}
