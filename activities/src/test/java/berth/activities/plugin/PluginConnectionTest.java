package berth.activities.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import berth.activities.plugin.PluginConnection.NodeInfoNeed;
import berth.activities.testing.ScriptedDriver;
import berth.csi.v1.ControllerGetCapabilitiesRequest;
import berth.csi.v1.GetPluginCapabilitiesRequest;
import berth.csi.v1.GetPluginInfoRequest;
import berth.csi.v1.NodeGetCapabilitiesRequest;
import berth.csi.v1.NodeGetInfoRequest;
import berth.csi.v1.ProbeRequest;
import berth.model.csi.Fingerprint;
import berth.model.csi.Segments;
import berth.model.id.CsiNodeId;
import berth.model.id.PluginName;
import berth.workflows.info.NodePlugin;
import berth.workflows.info.PluginHealth;
import berth.workflows.step.StepKind;
import io.grpc.Status;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginConnectionTest {
    private static final ConditionFactory SOON =
            Awaitility.await().pollInterval(Duration.ofMillis(5)).atMost(Duration.ofSeconds(30));

    private final MeterRegistry registry = new SimpleMeterRegistry();
    private volatile NodeInfoNeed need = NodeInfoNeed.NO;
    private ScriptedDriver driver;
    private PluginConnection plugin;

    @BeforeEach
    void script(@TempDir Path folder) {
        driver = new ScriptedDriver(folder.resolve("csi.sock"));
        driver.answer(GetPluginInfoRequest.class, "name: 'disk.example' vendor_version: '1'");
        driver.answer(NodeGetInfoRequest.class, "node_id: 'i-1' max_volumes_per_node: 3");
    }

    @AfterEach
    void stop() throws InterruptedException {
        plugin.close();
        driver.close();
    }

    @Test
    void capabilitiesAreReadOnceAndThoseOfALaterCsiAreSkipped() {
        driver.answer(GetPluginCapabilitiesRequest.class, """
                capabilities { service { type: CONTROLLER_SERVICE } } capabilities { volume_expansion { type: ONLINE } }""");
        driver.answer(
                ControllerGetCapabilitiesRequest.class,
                "capabilities { rpc { type: LIST_VOLUMES } } capabilities { rpc { type: 99 } }");
        driver.start();
        watch(StepKind.Side.CONTROLLER);

        awaitMoreProbes();
        assertThat(plugin.awaitCallable())
                .contains(new Fingerprint(
                        "disk.example", "1", Set.of("CONTROLLER_SERVICE", "ONLINE"), Set.of("LIST_VOLUMES")));
        assertThat(driver.count(GetPluginInfoRequest.class)).isEqualTo(1);
        assertThat(registry.get("berth.csi.calls")
                        .tags("plugin", "disk", "rpc", "GetPluginInfo", "code", "OK")
                        .timer()
                        .count())
                .isEqualTo(1);
    }

    @Test
    void aDriverWithoutAControllerIsNotAskedForItsControllerCapabilities() {
        driver.start();
        watch(StepKind.Side.CONTROLLER);

        awaitHealthy();
        assertThat(driver.count(ControllerGetCapabilitiesRequest.class)).isZero();
    }

    @Test
    void aSocketThatAppearsLaterIsFound() {
        watch(StepKind.Side.NODE);
        awaitMessage("there is no socket at " + driver.socket());

        driver.start();
        awaitHealthy();
    }

    @Test
    void aRestartedPluginIsDiscoveredAgainUnderANewStart() throws InterruptedException {
        need = NodeInfoNeed.YES;
        driver.start();
        watch(StepKind.Side.NODE);
        PluginHealth before = awaitHealthy();

        driver.close();
        driver.answer(GetPluginInfoRequest.class, "name: 'disk.example' vendor_version: '2'");
        driver.answer(NodeGetInfoRequest.class, "node_id: 'i-2'");
        driver.start();

        SOON.until(() -> plugin.health().healthy() && plugin.health().start() > before.start());
        assertThat(plugin.awaitCallable().orElseThrow().version()).isEqualTo("2");
        assertThat(plugin.identity().csiNodeId()).isEqualTo(new CsiNodeId("i-2"));
    }

    @Test
    void aPluginThatSaysItIsNotReadyGetsNoCallsUntilItIs() {
        driver.start();
        watch(StepKind.Side.NODE);
        PluginHealth before = awaitHealthy();

        driver.answer(ProbeRequest.class, "ready { value: false }");
        awaitMessage("ready = false");
        assertThat(plugin.awaitCallable()).isEmpty();

        driver.answer(ProbeRequest.class, "ready { value: true }");
        assertThat(awaitHealthy().start()).as("no restart").isEqualTo(before.start());
    }

    @Test
    void aPluginWhoseProbeFailsIsUnhealthyButStillGetsCalls() {
        driver.start();
        watch(StepKind.Side.NODE);
        awaitHealthy();

        driver.fail(ProbeRequest.class, Status.INTERNAL.withDescription("the backend is down"));

        awaitMessage("Probe failed with INTERNAL: the backend is down");
        assertThat(plugin.awaitCallable()).isPresent();
    }

    @Test
    void nodeInfoIsAskedForOnlyWhenItIsNeededAndThenOnce() {
        driver.start();
        watch(StepKind.Side.NODE);
        awaitMoreProbes();
        assertThat(driver.count(NodeGetInfoRequest.class)).isZero();

        need = NodeInfoNeed.YES;
        SOON.until(() -> plugin.identity() != null);
        awaitMoreProbes();

        assertThat(plugin.identity())
                .isEqualTo(new NodePlugin.Identity(new CsiNodeId("i-1"), 3, new Segments(Map.of())));
        assertThat(driver.count(NodeGetInfoRequest.class)).isEqualTo(1);
    }

    @Test
    void anEmptyNodeIdMakesThePluginUnhealthy() {
        need = NodeInfoNeed.YES;
        driver.answer(NodeGetInfoRequest.class, "");
        driver.start();
        watch(StepKind.Side.NODE);

        awaitMessage("no usable node ID");
        assertThat(plugin.identity()).isNull();
    }

    @Test
    void aDiscoveryCallThatIsRefusedIsNotRepeated() {
        driver.fail(NodeGetCapabilitiesRequest.class, Status.UNIMPLEMENTED);
        driver.start();
        watch(StepKind.Side.NODE);

        awaitMessage("It is asked again once it restarts.");
        awaitMoreProbes();
        assertThat(driver.count(NodeGetCapabilitiesRequest.class)).isEqualTo(1);
    }

    private void watch(StepKind.Side side) {
        plugin = new PluginConnection(
                new PluginConnection.Settings(
                        new PluginName("disk"), driver.socket(), side, Duration.ofMillis(20), any -> need),
                registry,
                Tags.empty(),
                UnaryOperator.identity(),
                () -> {});
        plugin.start();
    }

    private PluginHealth awaitHealthy() {
        return SOON.until(plugin::health, PluginHealth::healthy);
    }

    private void awaitMessage(String part) {
        SOON.until(
                plugin::health, health -> !health.healthy() && health.message().contains(part));
    }

    private void awaitMoreProbes() {
        long sofar = driver.count(ProbeRequest.class);
        SOON.until(() -> driver.count(ProbeRequest.class) >= sofar + 3);
    }
}
