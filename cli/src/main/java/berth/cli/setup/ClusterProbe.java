package berth.cli.setup;

import berth.client.rest.ApiClient;
import berth.client.rest.ApiException;
import berth.client.rest.ApiOptions;
import berth.client.rest.ApiRoute;
import berth.io.StartupException;
import berth.model.rest.cluster.NodeJson;
import berth.model.rest.cluster.PluginJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import picocli.CommandLine;

/** Asks the API about this host's node, as the host's own clients will. */
final class ClusterProbe {
    private static final String LOCAL = "local";
    private static final Duration LIMIT = Duration.ofMinutes(2);
    private static final Duration POLL = Duration.ofMillis(250);

    private final SetupRecord setup;
    private final ApiClient api;

    /** The files need not be written yet. */
    ClusterProbe(SetupRecord setup, HostFiles files) throws IOException {
        this.setup = setup;
        Path ca = Files.writeString(Files.createTempFile("berth-", ".crt"), files.require("ca.crt"));
        try {
            this.api = CommandLine.populateCommand(
                            new ApiOptions(),
                            "--api=" + HostConfiguration.apiUrl(setup),
                            "--cluster=" + setup.access().cluster(),
                            "--ca-cert=" + ca,
                            "--token=" + files.require("client.token").strip())
                    .connect()
                    .withTimeout(Duration.ofSeconds(15));
        } finally {
            Files.delete(ca);
        }
    }

    /** Hosts from one image often have one name. A silent node may be this host, installed anew. */
    void requireFreeName() {
        Optional<NodeJson> node;
        try {
            node = api.find(ApiRoute.node(setup.node()));
        } catch (ApiException e) {
            throw new StartupException("Nothing was changed, since the cluster cannot be asked. " + e.getMessage(), e);
        }
        if (node.filter(other -> other.state().equals(NodeJson.READY)).isPresent()) {
            throw new StartupException("Another host is node " + setup.node() + " already. Choose a name with --node.");
        }
    }

    /** Returns the node once its worker has reported, and the built-in driver too if that is wanted. */
    NodeJson awaitNode(boolean withLocal) throws InterruptedException {
        long deadline = System.nanoTime() + LIMIT.toNanos();
        while (true) {
            String obstacle;
            try {
                NodeJson node = api.get(ApiRoute.node(setup.node()));
                if (node.state().equals(NodeJson.UNREACHABLE)) {
                    obstacle = "Its worker does not reach Temporal.";
                } else if (withLocal && !isLocalHealthy(node)) {
                    obstacle = "Plugin local is not healthy.";
                } else {
                    return node;
                }
            } catch (ApiException e) {
                obstacle = e.getMessage();
            }
            if (System.nanoTime() - deadline > 0) {
                throw new StartupException("The units are started, but node " + setup.node() + " is not ready. "
                        + obstacle + " See journalctl -u 'berth-*', mend the cause, and repeat this command.");
            }
            Thread.sleep(POLL.toMillis());
        }
    }

    private boolean isLocalHealthy(NodeJson node) {
        if (node.plugins().stream().noneMatch(plugin -> plugin.name().equals(LOCAL) && plugin.healthy())) {
            return false;
        }
        PluginJson.Controller controller = api.get(ApiRoute.plugin(LOCAL)).controller();
        return !setup.control() || (controller != null && controller.healthy());
    }
}
