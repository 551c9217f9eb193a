package berth.worker;

import static berth.worker.InMemoryTemporal.PLUGIN;
import static berth.worker.InMemoryTemporal.SOON;

import berth.activities.plugin.PluginConnection;
import berth.testkit.driver.StrictDriver;
import berth.testkit.os.Mounter;
import berth.testkit.rpc.DriverFeature;
import berth.testkit.rpc.PluginSocket;
import berth.workflows.step.StepKind;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** What a reporter needs: Temporal, and a connection to a real plugin. */
abstract class ReporterFixture {
    @TempDir
    Path folder;

    final InMemoryTemporal temporal = new InMemoryTemporal();
    StrictDriver driver;
    PluginConnection plugin;
    boolean polling;

    @BeforeEach
    final void startTheDriver() {
        driver = new StrictDriver(PLUGIN.value(), folder.resolve("csi"), DriverFeature.usual(), Mounter.SYMBOLIC_LINKS);
    }

    @AfterEach
    final void stop() {
        plugin.close();
        driver.close();
        temporal.close();
    }

    void connect(PluginSocket socket, StepKind.Side side) {
        plugin = new PluginConnection(
                new PluginConnection.Settings(
                        PLUGIN,
                        socket.path(),
                        side,
                        Duration.ofHours(1),
                        any -> side == StepKind.Side.NODE
                                ? PluginConnection.NodeInfoNeed.YES
                                : PluginConnection.NodeInfoNeed.NO),
                new SimpleMeterRegistry(),
                Tags.empty(),
                UnaryOperator.identity(),
                () -> {});
        plugin.start();
        SOON.until(() -> plugin.health().healthy());
    }

    void crash(PluginSocket socket) {
        socket.stop();
        SOON.until(() -> !plugin.health().healthy());
    }
}
