package berth.client.docker;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A fake cluster with the volume {@code db}, and a real plugin on its node {@code n1}. */
abstract class PluginFixture {
    @TempDir
    Path folder;

    FakeCluster cluster;
    Engine n1;
    Duration patience = Duration.ofMinutes(1);
    final List<String> log = new CopyOnWriteArrayList<>();

    private final Map<String, DockerPlugin> plugins = new HashMap<>();

    @BeforeEach
    void startCluster() throws IOException {
        cluster = new FakeCluster(folder);
        n1 = start("n1");
        n1.create("db", "plugin=disk").ok();
    }

    @AfterEach
    void stopCluster() {
        plugins.values().forEach(DockerPlugin::close);
        cluster.close();
    }

    /** Stops the node's plugin first, if it is running. */
    Engine start(String node) {
        return start(new Host("default", node, "machine-" + node, "boot1"), node + ".data");
    }

    Engine start(Host host, String dataDir) {
        stop(host.node());
        Path socket = folder.resolve(host.node() + ".sock");
        String defaultPlugin = host.node().equals("n2") ? "usual" : null;
        var settings = new DockerPlugin.Settings(socket, folder.resolve(dataDir), host, defaultPlugin, patience);
        plugins.put(host.node(), new DockerPlugin(settings, cluster.client(), log::add));
        return new Engine(socket);
    }

    void stop(String node) {
        if (plugins.containsKey(node)) {
            plugins.remove(node).close();
        }
    }

    static ConditionFactory await() {
        return Awaitility.await().atMost(Duration.ofMinutes(1)).pollInterval(Duration.ofMillis(20));
    }
}
