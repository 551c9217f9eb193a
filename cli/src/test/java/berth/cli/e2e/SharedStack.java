package berth.cli.e2e;

import berth.testkit.driver.StorageHost;
import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Folders;
import berth.testkit.os.Programs;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.rpc.PluginSocket;
import berth.testkit.stack.Stack;
import berth.testkit.stack.TestCluster;
import berth.testkit.stack.TestNode;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The stack that most scenarios share: the cluster {@code main}, its nodes {@code n1} and {@code n2}, and a plugin of
 * each kind. No scenario stops any of these processes; one that needs to starts its own.
 */
final class SharedStack {
    private static SharedStack running;

    /** Otherwise Temporal deletes a run only after its queue's next checkpoint, which can be minutes away. */
    private static final String PROMPT_DELETES = "history.transferProcessorEnsureCloseBeforeDelete=false";

    final Stack stack = Stacks.start(List.of(PROMPT_DELETES), false);
    final TestCluster cluster = stack.cluster("main");

    /** Has every feature. */
    final StrictDriver disk = stack.driver("disk", DriverFeature.usual());

    /** Creates and attaches, and no more. */
    final StrictDriver plain =
            stack.driver("plain", EnumSet.of(DriverFeature.CONTROLLER, DriverFeature.CREATE, DriverFeature.ATTACH));

    final StrictDriver offline = stack.driver("offline", DriverFeature.usualWith(DriverFeature.OFFLINE_GROWTH));

    /** n1 is in zone a. n2 is in zone b, and takes one volume. */
    final StrictDriver zoned = stack.driver("zoned", DriverFeature.usualWith(DriverFeature.TOPOLOGY));

    /** Its sockets may be stopped. */
    final StrictDriver flaky = stack.driver("flaky", DriverFeature.usual());

    final StrictDriver nodeOnly = stack.driver("nfs", EnumSet.of(DriverFeature.STAGE));

    /** Advertises a controller that nobody runs. */
    final StrictDriver headless = stack.driver("headless", EnumSet.of(DriverFeature.CONTROLLER, DriverFeature.STAGE));

    private SharedStack() {}

    static SharedStack get() {
        return running;
    }

    static void start() {
        running = new SharedStack();
        Scenarios.keepingEvidence(running.stack, running::startWorkers);
    }

    private void startWorkers() {
        zoned.node(new StorageHost("n1", Map.of("zone", "a"), 0));
        zoned.node(new StorageHost("n2", Map.of("zone", "b"), 1));
        headless.controller().stop();
        cluster.startWorker(
                List.of(disk, plain, offline, zoned, flaky),
                Stacks.FAST_PROBES,
                Stacks.SHORT_CALLS,
                pluginsDir("cluster"));
        for (String node : List.of("n1", "n2")) {
            List<StrictDriver> plugins = List.of(disk, plain, offline, zoned, flaky, nodeOnly, headless);
            cluster.startNode(node, plugins, Stacks.FAST_PROBES, "--node-only=headless", pluginsDir(node));
        }
        cluster.awaitReady();
    }

    /** A further node of the cluster, with the plugin {@code disk}, which the caller may kill or freeze. */
    TestNode addNode(String name) {
        try (Stacks.Turn turn = Stacks.turnToStart()) {
            return cluster.startNode(name, List.of(disk), Stacks.FAST_PROBES).awaitReady();
        }
    }

    /** A further plugin, which the running workers find in their folders. Its settings reach no other scenario. */
    StrictDriver install(String name, Set<DriverFeature> features) {
        StrictDriver driver = stack.driver(name, features);
        link("cluster", name, driver.controller());
        List.of("n1", "n2").forEach(node -> link(node, name, driver.node(node)));
        cluster.api()
                .await(
                        "/plugins/" + name,
                        "plugin " + name,
                        plugin -> plugin.at("controller/healthy").asBoolean()
                                && plugin.at("nodes/healthy").asInt() == 2);
        return driver;
    }

    private String pluginsDir(String worker) {
        return "--plugins-dir=" + stack.folder().resolve("plugins-" + worker);
    }

    private void link(String worker, String plugin, PluginSocket socket) {
        Path folder = Folders.create(stack.folder().resolve("plugins-" + worker).resolve(plugin));
        Programs.run("ln", "-s", socket.path().toString(), folder + "/csi.sock");
    }
}
