package berth.cli.drivers;

import berth.cli.e2e.Stacks;
import berth.testkit.driver.StorageHost;
import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Folders;
import berth.testkit.os.Programs;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.stack.RawRestClient;
import berth.testkit.stack.Stack;
import berth.testkit.stack.TestCluster;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The nodes {@code n1} and {@code n2}, with a plugin for each scenario, so that settings and faults reach no other.
 * Each node also has real drivers with storage of its own: the local driver, and democratic-csi if it is installed.
 */
final class DriversStack {
    static final List<String> NODES = List.of("n1", "n2");
    static final boolean HAS_DEMOCRATIC_CSI = Programs.succeeds("sh", "-c", "command -v democratic-csi");

    private static DriversStack running;

    final Stack stack = Stacks.start();
    final TestCluster cluster = stack.cluster("default");
    private final Map<String, StrictDriver> strict = new LinkedHashMap<>();

    private DriversStack() {}

    static DriversStack get() {
        return running;
    }

    static void start() {
        running = new DriversStack();
        running.startWorkers();
    }

    StrictDriver driver(String name) {
        return strict.get(name);
    }

    RawRestClient api() {
        return cluster.api();
    }

    /** Where a real driver, {@code local} or {@code hostpath}, keeps one node's data. */
    Path storage(String driver, String node) {
        return Folders.create(stack.folder().resolve(driver + "-" + node));
    }

    private void startWorkers() {
        // Each has only the features that its scenario needs, since every step costs time.
        add("full", DriverFeature.usual());
        add("manual", EnumSet.of(DriverFeature.STAGE));
        List.of("plain", "locked", "stuck", "occupied").forEach(name -> add(name, creating()));
        List.of("slow", "stopped").forEach(name -> add(name, creating(DriverFeature.SNAPSHOT)));
        add("keeper", creating(DriverFeature.LIST));
        add("remote", creating(DriverFeature.CLONE));
        add("liar", creating(DriverFeature.CONTROLLER_EXPAND, DriverFeature.SNAPSHOT, DriverFeature.CLONE));
        add("zoned", creating(DriverFeature.TOPOLOGY, DriverFeature.CONTROLLER_EXPAND, DriverFeature.OFFLINE_GROWTH));
        NODES.forEach(node -> driver("zoned").node(new StorageHost(node, Map.of("zone", node), 0)));

        List<StrictDriver> plugins = List.copyOf(strict.values());
        List<String> real = new ArrayList<>(List.of("local", "image"));
        List<String> controllers = new ArrayList<>(List.of("--controller=local=" + socket("local", "n1")));
        if (HAS_DEMOCRATIC_CSI) {
            real.add("hostpath");
            controllers.add("--controller=hostpath=" + socket("hostpath", "n1"));
        }
        controllers.add("--controller=image=" + socket("local", "n1"));
        cluster.startWorker(
                plugins.stream().filter(each -> !each.name().equals("manual")).toList(),
                controllers.toArray(String[]::new));
        NODES.forEach(node -> startNode(node, plugins));

        stack.awaitApi();
        real.addAll(strict.keySet());
        real.forEach(name -> api().await(
                        "/plugins/" + name,
                        "plugin " + name + " to be healthy",
                        plugin -> plugin.at("nodes/healthy").asInt() == NODES.size()
                                && (name.equals("manual")
                                        || plugin.at("controller/healthy").asBoolean())));
        api().await(
                        "/nodes",
                        "the nodes to be listed",
                        nodes -> nodes.each("state").equals(List.of("ready", "ready")));
    }

    private static Set<DriverFeature> creating(DriverFeature... more) {
        Set<DriverFeature> features = EnumSet.of(DriverFeature.CONTROLLER, DriverFeature.CREATE);
        features.addAll(List.of(more));
        return features;
    }

    private void add(String name, Set<DriverFeature> features) {
        strict.put(name, stack.driver(name, features));
    }

    private void startNode(String node, List<StrictDriver> plugins) {
        // A slave mount namespace then sees n1's mounts and not n2's, as a process on the host of n1 would.
        String data = Folders.create(cluster.dataDir(node)).toString();
        Programs.run("mount", "--bind", data, data);
        Programs.run("mount", "--make-private", data);
        if (node.equals("n1")) {
            Programs.run("mount", "--make-shared", data);
        }
        stack.start(
                "local-" + node,
                List.of(
                        "plugin",
                        "local",
                        "--endpoint=" + socket("local", node),
                        "--root=" + storage("local", node),
                        "--node-id=" + node));
        List<String> flags = new ArrayList<>(
                List.of("--plugin=local=" + socket("local", node), "--plugin=image=" + socket("local", node)));
        if (HAS_DEMOCRATIC_CSI) {
            startDemocraticCsi(node);
            flags.add("--plugin=hostpath=" + socket("hostpath", node));
        }
        cluster.startNode(node, plugins, flags.toArray(String[]::new));
    }

    private void startDemocraticCsi(String node) {
        Path config = Folders.write(
                stack.folder().resolve("hostpath-" + node + ".yaml"), """
                driver: local-hostpath
                local-hostpath:
                  shareBasePath: %1$s
                  controllerBasePath: %1$s
                """.formatted(storage("hostpath", node)));
        stack.startProgram(
                "hostpath-" + node,
                List.of(
                        "env",
                        "CSI_NODE_ID=" + node,
                        "democratic-csi",
                        "--driver-config-file=" + config,
                        "--csi-version=1.9.0",
                        "--csi-name=org.democratic-csi.local-hostpath",
                        "--csi-mode=controller",
                        "--csi-mode=node",
                        "--server-socket=" + socket("hostpath", node)));
    }

    private Path socket(String driver, String node) {
        return stack.folder().resolve(driver + "-" + node + ".sock");
    }
}
