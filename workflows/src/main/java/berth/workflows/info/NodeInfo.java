package berth.workflows.info;

import berth.model.id.CsiNodeId;
import berth.model.id.NodeId;
import berth.model.id.PluginName;
import berth.model.problem.ProblemCode;
import berth.model.spec.PluginSettings;
import berth.model.spec.VolumeSpec;
import berth.workflows.effect.RetryTrigger;
import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a volume knows of a node.
 *
 * @param version grows with each change, so that a late copy can be told from a newer one
 * @param plugin the volume's plugin, if the node has it
 * @param checksMounts its worker is newer than 0.1.0, and so checks mounts and looks for workloads
 * @param replacedBoots the last boots of hosts that served it before, and that may still run
 * @param idTakenBy a node that had its CSI node ID first
 * @param orderedAt when its drain or fence was last asked for
 */
public record NodeInfo(
        NodeId node,
        long version,
        Standing standing,
        String dataDir,
        String bootId,
        Instant presentSince,
        @Nullable NodePlugin plugin,
        boolean checksMounts,
        List<String> replacedBoots,
        @Nullable NodeId idTakenBy,
        @Nullable Instant orderedAt) {
    public enum Standing {
        OPEN,
        @JsonEnumDefaultValue
        DRAINING,
        FENCED
    }

    public Optional<CsiNodeId> csiNodeId() {
        return Optional.ofNullable(plugin).map(NodePlugin::identity).map(NodePlugin.Identity::csiNodeId);
    }

    public void requireOpen(PluginName pluginName) {
        requireUnfenced();
        if (standing == Standing.DRAINING) {
            throw ProblemCode.NODE_DRAINING.refusal(
                    "Node %s is draining. Use another node, or end the drain with: berth node undrain %s", node, node);
        }
        requirePlugin(pluginName);
        idConflict().ifPresent(why -> {
            throw ProblemCode.NODE_CONFLICT.refusal("%s", why);
        });
    }

    public NodePlugin requirePlugin(PluginName pluginName) {
        if (plugin == null) {
            throw ProblemCode.UNKNOWN_PLUGIN.refusal(
                    "Node %s does not have plugin %s. Run berth plugin install there, or start its worker with --plugin %s=ENDPOINT.",
                    node, pluginName, pluginName);
        }
        return plugin;
    }

    /** For a volume that is to live on this node. */
    public void requireController(PluginName pluginName) {
        requireUnfenced();
        if (!checksMounts) {
            throw ProblemCode.MISSING_CAPABILITY.refusal("%s", lacks("nodeLocal"));
        }
        if (requirePlugin(pluginName).nodeOnly()) {
            throw ProblemCode.MISSING_CAPABILITY.refusal(
                    "Plugin %s is node-local, and node %s uses it without its controller. Start that worker without --node-only.",
                    pluginName, node);
        }
    }

    public static String olderWorker(NodeId node) {
        return "The worker of node %s is berth 0.1.0, which notices no dead mount and lets a detach go on under a workload. Upgrade it."
                .formatted(node);
    }

    /** Why its worker would skip something that the volume asks for. */
    public Optional<String> tooOldFor(VolumeSpec volume, PluginSettings settings) {
        String need = volume.home(settings).isPresent()
                ? "nodeLocal"
                : volume.ownership() != null
                        ? "ownership"
                        : volume.credentials().hasNodeRefs() ? "secretsRefs" : null;
        return Optional.ofNullable(checksMounts ? null : need).map(this::lacks);
    }

    public void requireNewEnough(VolumeSpec volume, PluginSettings settings) {
        tooOldFor(volume, settings).ifPresent(why -> {
            throw ProblemCode.MISSING_CAPABILITY.refusal("%s", why);
        });
    }

    /** Why the controller must not be told this node's ID. */
    public Optional<String> idConflict() {
        return Optional.ofNullable(idTakenBy)
                .map(first ->
                        "Node %s has the same CSI node ID as node %s, which had it first. Give its plugin an ID of its own, or if they are one host: berth node delete %s"
                                .formatted(node, first, first));
    }

    /** What the change from {@code before} means for calls that wait. */
    public Optional<RetryTrigger> triggerSince(NodeInfo before) {
        if (plugin == null) {
            return Optional.empty();
        }
        return plugin.health()
                .triggerSince(before.plugin == null ? null : before.plugin.health())
                .or(() -> presentSince.equals(before.presentSince)
                        ? Optional.empty()
                        : Optional.of(RetryTrigger.RETURNED));
    }

    private void requireUnfenced() {
        if (standing == Standing.FENCED) {
            throw ProblemCode.NODE_FENCED.refusal(
                    "Node %s is fenced. Once its host is back, lift the fence with: berth node unfence %s", node, node);
        }
    }

    private String lacks(String feature) {
        return "The worker of node %s is berth 0.1.0, which does not know %s. Upgrade it.".formatted(node, feature);
    }
}
