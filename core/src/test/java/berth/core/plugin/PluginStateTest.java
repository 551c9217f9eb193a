package berth.core.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import berth.core.csi.Feature;
import berth.core.entity.Notice;
import berth.core.id.NodeId;
import berth.core.node.NodePlugin;
import berth.core.view.PluginView;
import berth.core.volume.Samples;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class PluginStateTest {
    private static final NodeId N1 = new NodeId("n1");
    private static final Instant NOW = Samples.START;

    private final PluginState plugin = new PluginState(Samples.CLUSTER, Samples.PLUGIN);

    @Test
    void aControllerThatIsAdvertisedAndNotServedIsWaitedFor() {
        plugin.nodeReported(N1, Samples.nodePlugin("i-1", 0, Feature.CONTROLLER_SERVICE), NOW);
        assertThat(plugin.info().mode()).isEqualTo(ControllerInfo.Mode.AWAITED);
        plugin.await("volume/test/db", plugin.info().version());
        assertThat(plugin.takeNotices()).isEmpty();
        plugin.controllerReported(
                new PluginState.ControllerReport(
                        "w", new Health(true, null, Samples.driver(Feature.CONTROLLER_SERVICE), 1)),
                NOW);
        assertThat(plugin.takeNotices()).containsExactly(new Notice.ControllerNews("volume/test/db", plugin.info()));
        assertThat(plugin.info().mode()).isEqualTo(ControllerInfo.Mode.SERVED);
    }

    @Test
    void aPluginThatHasNotAnsweredIsNotTakenForNodeOnly() {
        plugin.nodeReported(N1, new NodePlugin(new Health(false, "no socket", null, 0), false, null), NOW);
        assertThat(plugin.info().known()).isFalse();
        plugin.nodeReported(
                N1,
                new NodePlugin(new Health(true, null, Samples.driver(Feature.CONTROLLER_SERVICE), 1), true, null),
                NOW);
        assertThat(plugin.info().mode()).isEqualTo(ControllerInfo.Mode.ABSENT);
    }

    @Test
    void aDeadWorkersLastReportDoesNotCountAsHealth() {
        plugin.controllerReported(
                new PluginState.ControllerReport(
                        "dead", new Health(true, null, Samples.driver(Feature.CONTROLLER_SERVICE), 1)),
                NOW);
        plugin.controllerReported(
                new PluginState.ControllerReport("alive", new Health(false, "no socket", null, 0)), NOW);
        assertThat(plugin.view("alive"::equals, node -> true).controller())
                .extracting(PluginView.Controller::healthy, PluginView.Controller::message)
                .containsExactly(false, "no socket");
    }
}
