package berth.client.plugin.test;

import berth.client.command.CommandFailure;
import berth.client.rest.ApiClient;
import berth.client.rest.ApiRoute;
import berth.model.rest.cluster.NodeJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Picks the nodes of a run. Data can be checked only if the first is on this host. */
final class TestNodes {
    private TestNodes() {}

    /** Those that the user named, each of which must be usable. */
    static List<String> named(ApiClient api, String plugin, List<String> names) {
        for (String name : names) {
            if (!usable(api.get(ApiRoute.node(name)), plugin)) {
                throw new CommandFailure("Node " + name + " is not ready with a healthy plugin " + plugin
                        + ". `berth node status " + name + "` says why.");
            }
        }
        return names.stream().distinct().toList();
    }

    /** All that are usable: first the class's node, then the one with this host's name. */
    static List<String> all(ApiClient api, String plugin, @Nullable String classNode) {
        String host = shortName(hostName());
        List<String> names = api.list(ApiRoute.nodes()).stream()
                .filter(node -> usable(node, plugin))
                .map(NodeJson::name)
                .sorted(Comparator.comparing((String name) -> !name.equals(classNode))
                        .thenComparing(name -> !shortName(name).equalsIgnoreCase(host))
                        .thenComparing(Comparator.naturalOrder()))
                .toList();
        if (names.isEmpty()) {
            throw new CommandFailure(
                    "No node is ready with a healthy plugin " + plugin + ". `berth node list` shows their state.");
        }
        return names;
    }

    private static boolean usable(NodeJson node, String plugin) {
        return NodeJson.READY.equals(node.state())
                && node.plugins().stream().anyMatch(each -> each.name().equals(plugin) && each.healthy());
    }

    private static String shortName(String host) {
        return host.replaceFirst("\\..*", "");
    }

    private static String hostName() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
        } catch (IOException notLinux) {
            return "";
        }
    }
}
