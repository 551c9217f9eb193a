package berth.workflows.plugin.rules;

import static org.assertj.core.api.Assertions.assertThat;

import berth.model.csi.Feature;
import berth.model.id.NodeId;
import berth.model.spec.PluginSettings;
import berth.workflows.Outboxes;
import berth.workflows.VolumeSamples;
import berth.workflows.activity.Step;
import berth.workflows.entity.Rules;
import berth.workflows.info.ControllerInfo;
import berth.workflows.info.NodePlugin;
import berth.workflows.info.PluginHealth;
import berth.workflows.message.Message;
import berth.workflows.message.Stamp;
import berth.workflows.step.Reply;
import berth.workflows.step.StepKind;
import java.time.Instant;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PluginStateTest {
    private static final NodeId N1 = new NodeId("n1");
    private static final Instant NOW = VolumeSamples.START;

    private final PluginState plugin = new PluginState(VolumeSamples.CLUSTER, VolumeSamples.PLUGIN);

    @Test
    void aControllerThatIsAdvertisedAndNotServedIsWaitedFor() {
        plugin.nodeReported(N1, VolumeSamples.nodePlugin("i-1", 0, Feature.CONTROLLER_SERVICE), NOW);
        assertThat(plugin.info().mode()).isEqualTo(ControllerInfo.Mode.AWAITED);
        plugin.await("volume/test/db", plugin.info().version());
        assertThat(Outboxes.deliverAll(plugin)).isEmpty();
        plugin.controllerReported(
                new PluginState.ControllerReport(
                        "w", new PluginHealth(true, null, VolumeSamples.driver(Feature.CONTROLLER_SERVICE), 1)),
                NOW);
        assertThat(Outboxes.deliverAll(plugin)).containsExactly(new Message.ControllerChanged("volume/test/db"));
        assertThat(plugin.info().mode()).isEqualTo(ControllerInfo.Mode.SERVED);
    }

    @Test
    void aPluginThatHasNotAnsweredIsNotTakenForNodeOnly() {
        plugin.nodeReported(N1, new NodePlugin(new PluginHealth(false, "no socket", null, 0), false, null), NOW);
        assertThat(plugin.info().known()).isFalse();
        plugin.nodeReported(
                N1,
                new NodePlugin(
                        new PluginHealth(true, null, VolumeSamples.driver(Feature.CONTROLLER_SERVICE), 1), true, null),
                NOW);
        assertThat(plugin.info().mode()).isEqualTo(ControllerInfo.Mode.ABSENT);
    }

    @Test
    void settingsThatAWorkerRecallsReplaceNoneThatAreSet() {
        PluginSettings newer = new PluginSettings(Map.of(), false, false, null, true, true, false);
        plugin.configure(newer, new Stamp("test", NOW), NOW);

        plugin.settingsRecalled(new PluginSettings(Map.of(), true, true, null, true, true, false), NOW);

        assertThat(plugin.info().settings()).isEqualTo(newer);
    }

    @Test
    void aDeadWorkersLastReportDoesNotCountAsHealth() {
        plugin.controllerReported(
                new PluginState.ControllerReport(
                        "dead", new PluginHealth(true, null, VolumeSamples.driver(Feature.CONTROLLER_SERVICE), 1)),
                NOW);
        plugin.controllerReported(
                new PluginState.ControllerReport("alive", new PluginHealth(false, "no socket", null, 0)), NOW);
        assertThat(plugin.view("alive"::equals, node -> true).controller())
                .extracting(PluginView.Controller::healthy, PluginView.Controller::message)
                .containsExactly(false, "no socket");
    }

    @Test
    void ofTwoNodesWithOneIdTheLaterStaysTheLaterUntilOneIsGone() {
        NodeId n2 = new NodeId("n2");
        plugin.follow(Rules.LATEST);
        plugin.nodeReported(N1, VolumeSamples.nodePlugin("i-1", 0), NOW);
        plugin.nodeReported(n2, VolumeSamples.nodePlugin("i-1", 0), NOW);
        plugin.nodeReported(N1, new NodePlugin(new PluginHealth(false, "restarting", null, 0), false, null), NOW);
        plugin.nodeReported(N1, VolumeSamples.nodePlugin("i-1", 0), NOW);

        assertThat(Outboxes.deliverAll(plugin))
                .containsOnly(
                        new Message.NodeIdShared(N1, VolumeSamples.PLUGIN, n2, false),
                        new Message.NodeIdShared(n2, VolumeSamples.PLUGIN, N1, true));

        plugin.nodeReported(N1, null, NOW);
        assertThat(Outboxes.deliverAll(plugin))
                .containsExactly(new Message.NodeIdShared(n2, VolumeSamples.PLUGIN, null, false));
    }

    @Test
    void waitersPastItsLimitAreFoundByAList() {
        plugin.follow(Rules.LATEST);
        IntStream.range(0, 5000)
                .forEach(i -> plugin.await("volume/test/v" + i, plugin.info().version()));
        assertThat(plugin.begin(NOW)).isEmpty();

        plugin.controllerReported(
                new PluginState.ControllerReport(
                        "w", new PluginHealth(true, null, VolumeSamples.driver(Feature.CONTROLLER_SERVICE), 1)),
                NOW);

        assertThat(Outboxes.deliverAll(plugin)).hasSize(200);
        Step search = plugin.begin(NOW).orElseThrow();
        assertThat(search.kind()).isEqualTo(StepKind.WAKE_WAITERS);
        plugin.succeeded(search, new Reply.Done(), NOW);
        assertThat(plugin.begin(NOW)).isEmpty();
    }
}
