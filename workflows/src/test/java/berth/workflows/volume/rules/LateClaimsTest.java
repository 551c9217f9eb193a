package berth.workflows.volume.rules;

import static berth.workflows.VolumeSamples.PLUGIN;
import static org.assertj.core.api.Assertions.assertThat;

import berth.model.csi.AccessMode;
import berth.model.id.NodeId;
import berth.model.spec.PluginSettings;
import berth.workflows.Outboxes;
import berth.workflows.VolumeSamples;
import berth.workflows.info.ClusterSettings;
import berth.workflows.info.ControllerInfo;
import berth.workflows.message.Message;
import berth.workflows.node.rules.NodeReport;
import berth.workflows.node.rules.NodeState;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A volume is attached, and its claim reaches the node only after new settings have. */
class LateClaimsTest {
    private static final Duration NEW_TIMEOUT = Duration.ofSeconds(3);

    private final HandDrivenVolume db = HandDrivenVolume.ready(AccessMode.SINGLE_NODE_WRITER);
    private final NodeState node = new NodeState(VolumeSamples.CLUSTER, new NodeId("n1"));

    @BeforeEach
    void attach() {
        db.attach("app", "n1");
        db.finish();
        node.reported(
                new NodeReport(
                        "worker",
                        "/data",
                        "boot-1",
                        VolumeSamples.START,
                        Map.of(
                                PLUGIN,
                                HandDrivenVolume.node("n1", 1, "i-n1", "boot-1").plugin()),
                        true,
                        List.of()),
                db.now);
        Outboxes.deliverAll(node);
    }

    @Test
    void itGetsThePluginsSettings() {
        node.settings().add(PLUGIN, controller(3, NEW_TIMEOUT));
        node.settings().add(PLUGIN, controller(2, Duration.ofHours(1)));

        assertThat(timeoutOfADetach()).isEqualTo(NEW_TIMEOUT);
    }

    @Test
    void itGetsTheClustersSettings() {
        node.settings().add(new ClusterSettings(NEW_TIMEOUT, db.now.plusSeconds(2), false));
        node.settings().add(new ClusterSettings(Duration.ofHours(1), db.now.plusSeconds(1), false));

        assertThat(timeoutOfADetach()).isEqualTo(NEW_TIMEOUT);
    }

    @Test
    void itKeepsItsOwnIfNoneWereAnnounced() {
        assertThat(timeoutOfADetach()).isEqualTo(VolumeSamples.RPC_TIMEOUT);
    }

    private ControllerInfo controller(long version, Duration timeout) {
        ControllerInfo old = db.context.controller();
        return new ControllerInfo(
                version,
                old.renewedAt(),
                old.mode(),
                old.fingerprint(),
                old.nodesExpand(),
                new PluginSettings(Map.of(PluginSettings.OTHER_CALLS, timeout), true, false, null, true, true, false));
    }

    /** Of the step that sends a single call, ControllerUnpublishVolume. */
    private Duration timeoutOfADetach() {
        Outboxes.deliverAll(db.volume.memo())
                .forEach(claim -> node.claimed(((Message.ClaimNode) claim).claim(), db.now));
        assertThat(Outboxes.deliverAll(node))
                .singleElement()
                .satisfies(
                        answer -> db.volume.events(db.now).nodeChanged(node.updateFor((Message.NodeChanged) answer)));
        db.detach("app");
        return db.finishSteps().get(1).call().window().rpcTimeout();
    }
}
