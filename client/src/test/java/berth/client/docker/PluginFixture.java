package berth.client.docker;

import berth.client.docker.counts.HostIdentity;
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
    FakeEngine n1;
    Duration callTimeout = Duration.ofMinutes(1);
    Duration refreshNamesEvery = Duration.ofHours(1);
    String defaultClass;
    boolean hideOthers;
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
    FakeEngine start(String node) {
        return start(new HostIdentity("default", node, "machine-" + node, "boot1"), node + ".data");
    }

    FakeEngine start(HostIdentity host, String dataDir) {
        stop(host.node());
        Path socket = folder.resolve(host.node() + ".sock");
        plugins.put(host.node(), new DockerPlugin(settings(socket, dataDir, host), cluster.client(), log::add));
        return new FakeEngine(socket);
    }

    DockerPlugin.Settings settings(Path socket, String dataDir, HostIdentity host) {
        String defaultPlugin = host.node().equals("n2") ? "usual" : null;
        return new DockerPlugin.Settings(
                socket,
                folder.resolve(dataDir),
                host,
                defaultPlugin,
                defaultClass,
                hideOthers,
                callTimeout,
                refreshNamesEvery);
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
